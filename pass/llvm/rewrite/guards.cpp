#include "pass/llvm/rewrite/guards.h"

#include "pass/llvm/ir/ir_edits.h"
#include "pass/llvm/ir/ir_queries.h"
#include "pass/llvm/ir/llvm_versions.h"
#include "pass/llvm/rewrite/runtime_calls.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <array>

namespace reqsan::pass {

using namespace llvm;

namespace {

Constant *guard_pattern(LLVMContext &context) {
  return ConstantVector::getSplat(ElementCount::getFixed(abi::kGuardSize / sizeof(abi::kGuardWord)),
                                  ConstantInt::get(Type::getInt64Ty(context), abi::kGuardWord));
}

std::array<Value *, 2> guard_addresses(IRBuilderBase &builder, Value *address, Value *size) {
  return {builder.CreatePtrAdd(address, builder.getInt64(-abi::kGuardSize)),
          builder.CreatePtrAdd(address, size)};
}

/// The stores and the loads are volatile, since the optimiser assumes that no valid program can see
/// the guards.
void write_guards(const StackObject &object, BasicBlock::iterator before,
                  const DebugLoc &location) {
  IRBuilder<> builder(before->getParent(), before);
  builder.SetCurrentDebugLocation(location);
  Constant *pattern = guard_pattern(builder.getContext());
  for (Value *guard : guard_addresses(builder, object.address, emit_size(builder, object)))
    builder.CreateAlignedStore(pattern, guard, Align(1), true)->setNoSanitizeMetadata();
}

void write_guards_after(const StackObject &object, Instruction &birth) {
  write_guards(object, std::next(birth.getIterator()), birth.getDebugLoc());
}

} // namespace

void choose_guarded_objects(FrameAnalysis &frame, const DenseSet<const Value *> &buffers) {
  const Function &function = *frame.function;
  if (frame.objects.empty() && frame.dynamic_objects.empty()) return;
  // A coroutine's objects move into its frame, which does not exist yet on entry. An indirect
  // marker may start a life without its guards.
  if (has_other_sanitizer(function) || function.isPresplitCoroutine() ||
      any_of(instructions(function), is_indirect_marker))
    return;
  // A musttail call may hand a byval argument on in its place, which a copy does not have.
  const bool may_copy_arguments = none_of(function, [](const BasicBlock &block) {
    return block.getTerminatingMustTailCall() != nullptr;
  });
  for (StackObject &object : frame.objects) {
    object.has_guards =
        buffers.contains(object.address) && (may_copy_arguments || !isa<Argument>(object.address));
  }
  for (StackObject &object : frame.dynamic_objects)
    object.has_guards = buffers.contains(object.address) && !object.has_markers;
}

void insert_guard_writes(const FrameAnalysis &frame) {
  for (const StackObject &object : frame.objects) {
    if (!object.has_guards || object.offset_in_ledger) continue;
    if (!object.has_markers)
      write_guards(object, frame.function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca(), {});
    for (Instruction *birth : starts_of_life(*object.address)) write_guards_after(object, *birth);
  }
  for (const StackObject &object : frame.dynamic_objects)
    if (object.has_guards) write_guards_after(object, *cast<Instruction>(object.address));
}

void check_guards(IRBuilderBase &builder, Value *address, Value *info, Value *size) {
  Constant *pattern = guard_pattern(builder.getContext());
  SmallVector<Value *, 2> differences;
  for (Value *guard : guard_addresses(builder, address, size)) {
    LoadInst *found = builder.CreateAlignedLoad(pattern->getType(), guard, Align(1), true);
    found->setNoSanitizeMetadata();
    differences.push_back(builder.CreateXor(found, pattern));
  }
  Value *changed = builder.CreateIsNotNull(builder.CreateOrReduce(builder.CreateOr(differences)));

  const DebugLoc location = builder.getCurrentDebugLocation();
  Instruction *next = &*builder.GetInsertPoint();
  enter_unlikely(builder, changed, "reqsan.clobbered");
  call_runtime_cold(builder, abi::kGuardChangedSymbol, {address, info, size});
  builder.SetInsertPoint(next);
  builder.SetCurrentDebugLocation(location);
}

void check_guards(IRBuilderBase &builder, RuntimeCalls &runtime, const DyingObject &dying) {
  const StackObject &object = *dying.object;
  if (!object.has_guards || !dying.surely_live || dying.death == abi::Death::LongJump) return;
  builder.SetCurrentDebugLocation(dying.location);
  check_guards(builder, object.address, runtime.info(object), emit_size(builder, object));
}

} // namespace reqsan::pass
