// What the runtime knows of communicators without asking MPI. Any thread may call these.
#pragma once

#include "mpi/call.h"

#include <optional>

namespace reqsan::mpi {

/// Passes on the result of a call that has the parameter newcomm.
int noting_communicator(const Call &call, int result);

/// For MPI_Comm_set_name.
int name_communicator(const Call &call);

/// Before MPI_Comm_free or MPI_Comm_disconnect.
void forget_communicator_freed_by(const Call &call);

/// The library has shut down. If it starts again, it hands out the same handles anew.
void forget_all_communicators();

/// Whether the library is sure to take this communicator. A query about any other could run the
/// program's error handler, so the program's own call must try it first.
bool is_known_valid(MPI_Comm comm);

/// The library has taken a communicator whose making the runtime may not have seen.
void note_valid_communicator(MPI_Comm comm);

/// Whether it is known to stem from MPI_COMM_WORLD or MPI_COMM_SELF, and so not from a session.
bool is_of_world_model(MPI_Comm comm);

struct CommunicatorLabel {
  std::string name;            // empty if it has none
  const char *maker = nullptr; // the call that made it, if that was seen
  const Stack *origin = nullptr;
};

CommunicatorLabel label_of(MPI_Comm comm);

/// The rank in MPI_COMM_WORLD of a peer. For a communicator of the program's own, it is known only
/// with hang_timeout.
std::optional<int> world_rank_of(MPI_Comm comm, int peer);

} // namespace reqsan::mpi
