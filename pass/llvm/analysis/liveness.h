// Liveness tells which objects are live where, by the markers that stack colouring also goes by.
// llvm::StackLifetime does not serve: it knows only allocas and their markers, and gives either
// "may" or "must". The checks need both at once, byval arguments, the second return of a setjmp,
// and whether an exception is in flight.
#pragma once

#include "pass/llvm/analysis/frame.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <optional>

namespace llvm {
class BasicBlock;
} // namespace llvm

namespace reqsan::pass {

/// The bits are positions in FrameAnalysis::objects.
struct LiveSet {
  llvm::BitVector may;  // on some path
  llvm::BitVector must; // on every path
  /// These may be pending, since on some path something may have been posted during their life.
  llvm::BitVector exposed;
  bool may_have_dynamic = false;
  bool unwinding = false; // on every path an exception is in flight

  bool operator==(const LiveSet &) const = default;
};

class Liveness {
public:
  /// `blocks` are the reachable ones, in reverse post-order. Without `posting_code`, every live
  /// object counts as exposed.
  Liveness(const FrameAnalysis &frame, llvm::ArrayRef<llvm::BasicBlock *> blocks,
           const PostingCode *posting_code = nullptr);

  [[nodiscard]] LiveSet at_start(const llvm::BasicBlock &block) const {
    return at_start_.lookup(&block);
  }

  /// Moves `live` from before the instruction to after it. Returns false if the set cannot have
  /// changed.
  bool step(const llvm::Instruction &instruction, LiveSet &live) const;

  /// Does that part of `step` which holds even if the instruction throws. Returns whether the set
  /// has changed.
  bool expose(const llvm::Instruction &instruction, LiveSet &live) const;

  /// Returns the object that a lifetime marker is about, if that is one of the frame's for sure.
  [[nodiscard]] std::optional<unsigned> marked_object(const llvm::Instruction &marker) const;

private:
  bool step_lives(const llvm::Instruction &instruction, LiveSet &live) const;
  void step_marker(const llvm::Instruction &marker, LiveSet &live) const;
  bool merge_into(const llvm::BasicBlock &block, const LiveSet &live);

  const PostingCode *posting_code_;
  llvm::DenseMap<const llvm::Value *, unsigned> positions_;
  llvm::SmallPtrSet<const llvm::Value *, 4> dynamic_objects_;
  llvm::BitVector longjmp_survivors_;
  llvm::DenseMap<const llvm::BasicBlock *, LiveSet> at_start_;
};

} // namespace reqsan::pass
