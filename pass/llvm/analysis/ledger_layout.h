// This analysis gives the objects of a ledger their places in one block, behind the abi::Ledger.
// The runtime then finds each by a constant, and LLVM has neither their allocas nor their markers
// to work on. The analysis changes no IR.
#pragma once

#include "pass/llvm/analysis/frame.h"

namespace reqsan::pass {

/// Returns where the ledger keeps the address of the object at this position.
inline std::uint64_t offset_of_address_in_ledger(std::size_t position) {
  return sizeof(abi::Ledger) + position * sizeof(void *);
}

/// Sets the ledger's size and alignment, and `offset_in_ledger` of each object that can move. The
/// objects that get guards must have been chosen.
void lay_out_ledger(FrameAnalysis &frame);

} // namespace reqsan::pass
