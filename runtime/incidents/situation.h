// What MPI was doing for this process when it crashed, left or hung. Other threads run on
// meanwhile, so it may be slightly out of date.
#pragma once

#include "common/reports/report.h"
#include "mpi/record.h"

#include <optional>

namespace reqsan::incidents {

/// A copy of the call that a thread is in.
struct CurrentCall {
  const mpi::Binding *binding = nullptr;
  mpi::Arguments arguments{};
  const void *frame = nullptr;
  const Stack *stack = nullptr;
  std::vector<core::Word> awaited{}; // the handles of the requests that it is to complete, sorted
};

/// The program's innermost call. The thread may be another, but must not end meanwhile.
std::optional<CurrentCall> current_call_of(const volatile ThreadCalls &calls);

/// It may be called under a lock, and keeps no reference.
void for_each_pending(FunctionRef<void(const core::Operation &)> visit);

// These are for the thread that holds the ReportLock.

void add_current_call(report::Report &report, const CurrentCall &call);

/// Adds the first few, those that `call` waits for in front, and counts them all. Returns how many
/// it waits for.
std::size_t add_pending(report::Report &report, const std::optional<CurrentCall> &call);

} // namespace reqsan::incidents
