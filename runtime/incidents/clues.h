// What is known of a crash. Each part may be missing, since finding it may fault again.
#pragma once

#include "core/finding.h"
#include "incidents/situation.h"
#include "platform/signals/fault.h"

namespace reqsan::incidents {

/// The buffer of an operation that holds the address of a fault.
struct HitBuffer {
  const core::CallInfo *call = nullptr;
  const char *argument = nullptr;
  Range hull;
  bool is_current = false; // the buffer is an argument of the call in progress
  std::optional<core::Death> death{};
};

struct Clues {
  Fault fault;
  std::optional<CurrentCall> call{};
  std::optional<HitBuffer> hit{};
  /// The address has been compared with every buffer.
  bool were_buffers_searched = false;
};

/// This search asks MPI about datatypes and communicators, from inside the call that has failed.
void search_current_call(Clues &clues);

void search_pending(Clues &clues);

/// Sets the message, the hint and the fields of a report that has its stack.
void put_into_words(const Clues &clues, report::Report &report);

bool is_in_allocator(const report::Trace &stack);

} // namespace reqsan::incidents
