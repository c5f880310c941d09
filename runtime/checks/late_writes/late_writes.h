// Catches the library's writes to dead stack buffers, and undoes them. The call runs on a side
// stack, so that all the while nothing of the program's own happens on the real one.
//
// This header is the folder's only interface. The check runs only after a non-fatal error.
#pragma once

#include "common/support/function_ref.h"
#include "core/operation.h"

#include <vector>

namespace reqsan::late_writes {

enum class Progress : std::uint8_t { Pending, Finished, Cancelled };

/// An MPI call, and what the check needs to ask of the MPI layer.
struct WatchedCall {
  const core::CallInfo &info;
  int (*invoke)(void *function, const core::Word *arguments);
  void *function;
  const core::Word *arguments;       // all kMaxArguments can be read
  const std::uint8_t *pointee_sizes; // for each argument
  const void *frame;                 // the entry point's
  bool is_nested;
  /// The bytes that the call itself is meant to write.
  FunctionRef<std::vector<core::Footprint>()> own_writes;
  core::Word null_request;
  Progress (*progress_of)(core::Word request);

  [[nodiscard]] const mpi::CallSpec &spec() const { return *info.row; }
};

/// Makes the call, and raises a finding for each dead buffer that the library writes to meanwhile.
int watch_call(WatchedCall call);

} // namespace reqsan::late_writes
