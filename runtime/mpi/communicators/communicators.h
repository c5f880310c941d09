// What the runtime knows of communicators without asking MPI. Any thread may call these functions.
#pragma once

#include "mpi/call.h"
#include "mpi/library_state.h"

#include <optional>

namespace reqsan::mpi {

/// Notes the communicator that a call has stored in newcomm, and returns `result` unchanged.
int noting_communicator(const Call &call, int result);

/// Handles MPI_Comm_set_name.
int name_communicator(const Call &call);

/// Runs before MPI_Comm_free or MPI_Comm_disconnect.
void forget_communicator_freed_by(const Call &call);

/// Runs when the library has shut down, since it hands out the same handles if it starts again.
void forget_all_communicators();

namespace detail {
/// These communicators are valid, and spare is_known_valid() the lock. A free place holds 0.
inline Relaxed<Word> &place_among_valid(MPI_Comm comm) {
  constexpr unsigned kBits = 6;
  static constinit std::array<Relaxed<Word>, std::size_t{1} << kBits> valid;
  return valid[hash_to_bits(to_word(comm), kBits)];
}
bool search_for_valid(MPI_Comm comm);
} // namespace detail

/// Tells whether the library is sure to take this communicator. A query about any other could run
/// the program's error handler, so the program's own call must try it first.
[[gnu::always_inline]] inline bool is_known_valid(MPI_Comm comm) {
  return (comm == MPI_COMM_WORLD && has_world()) ||
         (detail::place_among_valid(comm) == to_word(comm) && to_word(comm) != 0) ||
         detail::search_for_valid(comm);
}

/// Notes that the library has accepted a communicator whose creation the runtime may have missed.
void note_valid_communicator(MPI_Comm comm);

/// Tells whether `comm` is known to stem from MPI_COMM_WORLD or MPI_COMM_SELF, and so not from a
/// session.
bool is_of_world_model(MPI_Comm comm);

struct CommunicatorLabel {
  std::string name;            // empty if it has none
  const char *maker = nullptr; // the call that made it, if that was seen
  const Stack *origin = nullptr;
};

CommunicatorLabel label_of(MPI_Comm comm);

/// Returns a peer's rank in MPI_COMM_WORLD. For a communicator that the program has made, that rank
/// is known only with hang_timeout.
std::optional<int> world_rank_of(MPI_Comm comm, int peer);

} // namespace reqsan::mpi
