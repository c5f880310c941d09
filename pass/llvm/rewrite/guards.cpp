#include "pass/llvm/rewrite/guards.h"

#include "pass/llvm/ir/ir_edits.h"
#include "pass/llvm/ir/ir_queries.h"
#include "pass/llvm/ir/llvm_versions.h"
#include "pass/llvm/rewrite/runtime_calls.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include <array>

namespace reqsan::pass {

using namespace llvm;

namespace {

Constant *guard_pattern(LLVMContext &context, std::size_t size = abi::kGuardSize) {
  return ConstantVector::getSplat(ElementCount::getFixed(size / sizeof(abi::kGuardWord)),
                                  ConstantInt::get(Type::getInt64Ty(context), abi::kGuardWord));
}

/// The addresses are derived from the start of the object's block, which needs no register.
std::array<Value *, 2> guard_addresses(IRBuilderBase &builder, Value *address, Value *size) {
  APInt offset(64, 0);
  Value *block = address->stripAndAccumulateConstantOffsets(
      builder.GetInsertBlock()->getDataLayout(), offset, true);
  Value *end = offset.isZero() ? size : builder.CreateAdd(size, builder.getInt(offset));
  return {builder.CreatePtrAdd(block, builder.getInt(offset - abi::kGuardSize)),
          builder.CreatePtrAdd(block, end)};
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

Value *load_guard(IRBuilderBase &builder, Type *type, Value *address, Align alignment) {
  LoadInst *found = builder.CreateAlignedLoad(type, address, alignment, true);
  found->setNoSanitizeMetadata();
  return found;
}

/// Returns whether a guard has changed. AVX takes two instructions for a guard.
Value *compare_with_avx(IRBuilderBase &builder, ArrayRef<Value *> guards) {
  Constant *pattern = guard_pattern(builder.getContext());
  Value *differences = Constant::getNullValue(pattern->getType());
  for (Value *guard : guards) {
    Value *found = load_guard(builder, pattern->getType(), guard, Align(1));
    differences = builder.CreateOr(builder.CreateXor(found, pattern), differences);
  }
  return builder.CreateIsNotNull(builder.CreateOrReduce(differences));
}

/// Does the same with instructions that overwrite an operand. The pieces all equal the pattern if
/// the bits that are set in all of these are the bits that are set in any. That takes two
/// instructions for an aligned piece, where loading it and comparing takes three.
Value *compare_with_sse(IRBuilderBase &builder, ArrayRef<Value *> guards) {
  const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
  Constant *pattern = guard_pattern(builder.getContext(), kGuardAlignment.value());
  Value *in_all = pattern;
  Value *in_any = pattern;
  for (Value *guard : guards) {
    const Align alignment = std::min(getKnownAlignment(guard, layout), kGuardAlignment);
    for (std::size_t offset = 0; offset < abi::kGuardSize; offset += kGuardAlignment.value()) {
      Value *address = builder.CreatePtrAdd(guard, builder.getInt64(offset));
      Value *piece = load_guard(builder, pattern->getType(), address, alignment);
      in_all = builder.CreateAnd(in_all, piece);
      if (alignment == kGuardAlignment)
        piece = load_guard(builder, pattern->getType(), address, alignment);
      in_any = builder.CreateOr(in_any, piece);
    }
  }
  // SSE2 compares no lanes wider than these.
  Type *lanes = FixedVectorType::get(builder.getInt32Ty(), kGuardAlignment.value() / 4);
  return builder.CreateOrReduce(builder.CreateICmpNE(builder.CreateBitCast(in_all, lanes),
                                                     builder.CreateBitCast(in_any, lanes)));
}

bool has_avx(const Function &function) {
  return is_contained(split(function.getFnAttribute("target-features").getValueAsString(), ','),
                      "+avx");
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

void enter_if_guards_changed(IRBuilderBase &builder, ArrayRef<GuardedBytes> objects) {
  SmallVector<Value *, 4> guards;
  for (const auto &[address, size] : objects)
    append_range(guards, guard_addresses(builder, address, size));
  Value *changed = has_avx(*builder.GetInsertBlock()->getParent())
                       ? compare_with_avx(builder, guards)
                       : compare_with_sse(builder, guards);
  enter_unlikely(builder, changed, "reqsan.clobbered");
}

CallInst *call_compare_guards(IRBuilderBase &builder, RuntimeCalls &runtime,
                              const DyingObject &dying, bool is_cold) {
  const StackObject &object = *dying.object;
  if (!object.has_guards || !dying.surely_live || dying.death == abi::Death::LongJump)
    return nullptr;
  builder.SetCurrentDebugLocation(dying.location);
  CallInst &call = call_runtime(builder, abi::kGuardChangedSymbol,
                                {object.address, runtime.info(object), emit_size(builder, object)});
  if (is_cold) call.addFnAttr(Attribute::Cold);
  return &call;
}

} // namespace reqsan::pass
