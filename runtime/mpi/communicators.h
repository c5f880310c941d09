// What a report can say of a communicator, without calling MPI. Any thread may call these.
#pragma once

#include "mpi/call.h"

#include <optional>

namespace reqsan::mpi {

/// Passes on the result of a call that has the parameter newcomm.
int noting_communicator(const Call &call, int result);

/// For MPI_Comm_set_name.
int name_communicator(const Call &call);

struct CommunicatorLabel {
  std::string name;            // empty if it has none
  const char *maker = nullptr; // the call that made it, if that was seen
  const core::Stack *origin = nullptr;
};

CommunicatorLabel label_of(MPI_Comm comm);

/// The rank in MPI_COMM_WORLD of a peer. For a communicator of the program's own, it is known only
/// with hang_timeout.
std::optional<int> world_rank_of(MPI_Comm comm, int peer);

} // namespace reqsan::mpi
