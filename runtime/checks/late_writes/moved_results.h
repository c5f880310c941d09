#pragma once

#include "checks/late_writes/late_writes.h"

namespace reqsan::late_writes {

/// A call's arguments, with its requests, statuses and other results moved off the program's stack.
/// On that stack a late write could garble them, and undoing the write would undo them too.
class MovedResults {
public:
  /// Only results that overlap `danger` are moved.
  MovedResults(const WatchedCall &call, Range danger);

  [[nodiscard]] const core::Word *arguments() const { return arguments_.data(); }

  /// Tells whether the call was given this request, and has freed it.
  [[nodiscard]] bool has_freed(core::Word request) const;

  void copy_back() const;

private:
  struct Moved {
    void *home;
    std::vector<std::byte> bytes;
  };

  [[nodiscard]] core::Word request_at(std::size_t index) const;

  std::array<core::Word, mpi::kMaxArguments> arguments_{};
  std::vector<Moved> moved_;
  std::vector<core::Word> requests_before_;
  Address requests_ = 0;
  bool requests_are_ints_ = false; // as in MPICH; otherwise they are pointers
  core::Word null_request_;
};

} // namespace reqsan::late_writes
