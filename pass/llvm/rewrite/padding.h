// Moves each object with guards into a block that has room for them.
#pragma once

#include "pass/llvm/analysis/frame.h"

#include <optional>

namespace reqsan::pass {

/// This rewriter must run last, since it deletes the allocas that the analysis points to.
void make_room_for_guards(const FrameAnalysis &frame);

struct PlaceInBlock {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// Returns where the object lies, if `block` was made for one of fixed size.
std::optional<PlaceInBlock> place_of_object_in(const llvm::Value &block);

} // namespace reqsan::pass
