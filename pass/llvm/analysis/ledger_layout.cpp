#include "pass/llvm/analysis/ledger_layout.h"

#include "pass/llvm/analysis/liveness.h"
#include "pass/llvm/ir/ir_queries.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

namespace reqsan::pass {

using namespace llvm;

namespace {

/// Unoptimised code gives each object a place of its own. With -fstrict-vtable-pointers, LLVM takes
/// one address to keep its dynamic type.
bool may_share_places(const Function &function) {
  return !function.hasOptNone() &&
         function.getParent()->getModuleFlag("StrictVTablePointers") == nullptr;
}

/// Returns for each object those that may be live while it is. The set is complete only for the
/// objects that are older.
std::vector<BitVector> find_contemporaries(const FrameAnalysis &frame) {
  const SmallVector<BasicBlock *> blocks =
      to_vector(ReversePostOrderTraversal<Function *>(frame.function));
  const Liveness liveness(frame, blocks);
  std::vector<BitVector> contemporaries(frame.objects.size(),
                                        liveness.at_start(*blocks.front()).may);
  for (const BasicBlock *block : blocks) {
    LiveSet live = liveness.at_start(*block);
    for (const Instruction &instruction : *block) {
      liveness.step(instruction, live);
      if (!is_intrinsic(instruction, Intrinsic::lifetime_start)) continue;
      const std::optional<unsigned> born = liveness.marked_object(instruction);
      if (!born) continue;
      contemporaries[*born] |= live.may;
      for (int younger = live.may.find_next(*born); younger >= 0;
           younger = live.may.find_next(younger))
        contemporaries[younger].set(*born);
    }
  }
  return contemporaries;
}

} // namespace

// The block is used like a stack: an object lies above all older ones that it may meet.
void lay_out_ledger(FrameAnalysis &frame) {
  if (!frame.has_ledger) return;
  const std::uint64_t bottom = offset_of_address_in_ledger(frame.objects.size());
  frame.ledger_size = bottom;
  frame.ledger_alignment = Align::Of<abi::Ledger>();
  if (!frame.ledger_stays_in_frame) return;

  const bool may_share = may_share_places(*frame.function);
  const std::vector<BitVector> contemporaries =
      may_share ? find_contemporaries(frame) : std::vector<BitVector>();
  std::vector<std::uint64_t> ends(frame.objects.size()); // 0 for an object that has no place yet
  for (auto [position, object] : enumerate(frame.objects)) {
    const auto *alloca = dyn_cast<AllocaInst>(object.address);
    if (alloca == nullptr) continue;
    std::uint64_t start = may_share ? bottom : frame.ledger_size;
    if (may_share) {
      for (const unsigned other : contemporaries[position].set_bits())
        start = std::max(start, ends[other]);
    }
    const std::uint64_t guard = object.has_guards ? abi::kGuardSize : 0;
    const std::uint64_t offset = alignTo(start + guard, alloca->getAlign());
    object.offset_in_ledger = offset;
    ends[position] = offset + object.size + guard;
    frame.ledger_size = std::max(frame.ledger_size, ends[position]);
    frame.ledger_alignment = std::max(frame.ledger_alignment, alloca->getAlign());
  }
}

} // namespace reqsan::pass
