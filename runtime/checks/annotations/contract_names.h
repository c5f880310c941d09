// Settles the doubts that object files have about the names in their contracts. See
// pass/llvm/contracts/misspellings.h.
#pragma once

#include <atomic>

namespace reqsan::annotations {

inline constinit std::atomic<bool> has_doubts_to_review{false};

/// Notes that an object file has a function of this name or, if `doubt` is not null, suspects that
/// the name is misspelt.
void note_contract_name(const char *name, const char *doubt);

void review_doubts();
void review_contract_names_at_exit();

/// Tells the user of each name that no code has. The review waits for the first use of a contract,
/// or for the end of the process, since by then all related libraries have been loaded.
inline void review_contract_names() {
  if (has_doubts_to_review.load(std::memory_order_relaxed)) review_doubts();
}

} // namespace reqsan::annotations
