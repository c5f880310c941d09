// Moves each object with guards into a block that has room for them, and the objects of a ledger
// into its block.
#pragma once

#include "pass/llvm/analysis/frame.h"

#include <optional>

namespace llvm {
class AllocaInst;
} // namespace llvm

namespace reqsan::pass {

/// This rewriter must run last, since it deletes the allocas that the analysis points to.
void move_into_blocks(const FrameAnalysis &frame, llvm::AllocaInst *ledger);

struct PlaceInBlock {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// Returns where the object lies, if `block` was made for one of fixed size.
std::optional<PlaceInBlock> place_of_object_in(const llvm::Value &block);

} // namespace reqsan::pass
