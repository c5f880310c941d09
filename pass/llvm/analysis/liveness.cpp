#include "pass/llvm/analysis/liveness.h"

#include "pass/llvm/analysis/posting_code.h"
#include "pass/llvm/ir/ir_queries.h"
#include "pass/llvm/ir/llvm_versions.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>

namespace reqsan::pass {

using namespace llvm;

Liveness::Liveness(const FrameAnalysis &frame, ArrayRef<BasicBlock *> blocks,
                   const PostingCode *posting_code)
    : posting_code_(posting_code) {
  LiveSet initial;
  for (const StackObject &object : frame.objects) {
    positions_[object.address] = initial.may.size();
    initial.may.push_back(!object.has_markers);
    longjmp_survivors_.push_back(!object.description.dies_by_longjmp);
  }
  initial.must = initial.may;
  initial.exposed = posting_code != nullptr ? BitVector(initial.may.size()) : initial.may;
  for (const StackObject &object : frame.dynamic_objects) dynamic_objects_.insert(object.address);

  at_start_[blocks.front()] = initial;
  SmallPtrSet<const BasicBlock *, 16> stale{blocks.front()};
  while (!stale.empty()) {
    for (const BasicBlock *block : blocks) {
      if (!stale.erase(block)) continue;
      LiveSet live = at_start(*block);
      for (const Instruction &instruction : *block) step(instruction, live);
      for (const BasicBlock *successor : successors(block))
        if (merge_into(*successor, live)) stale.insert(successor);
    }
  }
}

bool Liveness::merge_into(const BasicBlock &block, const LiveSet &live) {
  const auto [entry, is_new] = at_start_.try_emplace(&block, live);
  if (is_new) return true;
  LiveSet &merged = entry->second;
  const LiveSet before = merged;
  merged.may |= live.may;
  merged.must &= live.must;
  merged.exposed |= live.exposed;
  merged.may_have_dynamic |= live.may_have_dynamic;
  merged.unwinding &= live.unwinding;
  return merged != before;
}

bool Liveness::step(const Instruction &instruction, LiveSet &live) const {
  const bool has_changed = step_lives(instruction, live);
  if (posting_code_ == nullptr && has_changed) live.exposed = live.may;
  return expose(instruction, live) || has_changed;
}

bool Liveness::expose(const Instruction &instruction, LiveSet &live) const {
  if (posting_code_ == nullptr || !posting_code_->includes(instruction) || live.exposed == live.may)
    return false;
  live.exposed = live.may;
  return true;
}

bool Liveness::step_lives(const Instruction &instruction, LiveSet &live) const {
  if (isa<LandingPadInst>(instruction)) {
    live.unwinding = true;
    return true;
  }
  if (isa<AllocaInst>(instruction)) {
    live.may_have_dynamic |= dynamic_objects_.contains(&instruction);
    return true;
  }
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr) return false;
  if (call->isLifetimeStartOrEnd())
    step_marker(*call, live);
  else if (is_setjmp(*call))
    live.may |= longjmp_survivors_;
  else if (live.unwinding && call->getCalledOperand()->getName() == "__cxa_begin_catch")
    live.unwinding = false;
  else
    return false;
  return true;
}

void Liveness::step_marker(const Instruction &marker, LiveSet &live) const {
  const bool starts = is_intrinsic(marker, Intrinsic::lifetime_start);
  if (const std::optional<unsigned> position = marked_object(marker)) {
    live.may[*position] = starts;
    live.must[*position] = starts;
    if (!starts) live.exposed.reset(*position);
    return;
  }
  // A marker on a phi is about one of several objects.
  SmallVector<const Value *> candidates;
  getUnderlyingObjects(marked_pointer(marker), candidates);
  for (const Value *candidate : candidates) {
    const auto found = positions_.find(candidate);
    if (found == positions_.end()) continue;
    if (starts)
      live.may.set(found->second);
    else
      live.must.reset(found->second);
  }
}

std::optional<unsigned> Liveness::marked_object(const Instruction &marker) const {
  const auto found = positions_.find(marked_pointer(marker)->stripPointerCasts());
  if (found == positions_.end()) return std::nullopt;
  return found->second;
}

} // namespace reqsan::pass
