#pragma once

#include "checks/late_writes/late_writes.h"

namespace reqsan::late_writes {

/// A call's arguments, with its requests, statuses and other results moved off the program's stack.
/// On that stack a late write could garble them, and undoing the write would undo them too. One
/// object serves call after call, so that it rarely needs new memory.
class MovedResults {
public:
  /// Takes the arguments of a new call. Only results that overlap `danger` are moved.
  void take(const WatchedCall &call, Range danger);

  [[nodiscard]] const core::Word *arguments() const { return arguments_.data(); }

  /// Tells whether the call was given this request, and has freed it.
  [[nodiscard]] bool has_freed(core::Word request) const;

  void copy_back() const;

private:
  struct Moved {
    Range home;
    std::vector<std::byte> bytes;
  };

  [[nodiscard]] core::Word request_in(const void *requests, std::size_t index) const;

  std::array<core::Word, mpi::kMaxArguments> arguments_{};
  std::array<Moved, mpi::kMaxArguments> moved_;
  std::size_t moved_count_ = 0;
  const void *requests_ = nullptr;
  std::vector<std::byte> requests_before_;
  std::size_t request_count_ = 0;
  bool requests_are_ints_ = false; // as in MPICH; otherwise they are pointers
  core::Word null_request_ = 0;
};

} // namespace reqsan::late_writes
