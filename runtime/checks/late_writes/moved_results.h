#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

/// A call's arguments, with its requests, statuses and other results moved off the program's stack.
/// There a late write could garble them, and undoing it would undo them too.
class MovedResults {
public:
  /// Only results that overlap `danger` are moved.
  MovedResults(const Call &call, Range danger);

  [[nodiscard]] const Word *arguments() const { return arguments_.data(); }

  /// Whether the call was given this request, and has freed it.
  [[nodiscard]] bool has_freed(MPI_Request handle) const;

  void copy_back() const;

private:
  struct Moved {
    void *home;
    std::vector<std::byte> bytes;
  };

  Arguments arguments_{};
  std::vector<Moved> moved_;
  std::vector<MPI_Request> requests_before_;
  const MPI_Request *requests_ = nullptr;
};

} // namespace reqsan::mpi
