#include "pass/llvm/rewrite/padding.h"

#include "pass/llvm/analysis/escape.h"
#include "pass/llvm/ir/ir_queries.h"
#include "pass/llvm/ir/llvm_versions.h"
#include "pass/llvm/rewrite/guards.h"
#include "pass/llvm/rewrite/runtime_calls.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace reqsan::pass {

using namespace llvm;

namespace {

constexpr StringLiteral kPlaceMetadata = "reqsan.place";

void record_place(AllocaInst &block, PlaceInBlock place) {
  const auto number = [&](std::uint64_t value) {
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt64Ty(block.getContext()), value));
  };
  block.setMetadata(kPlaceMetadata,
                    MDNode::get(block.getContext(), {number(place.offset), number(place.size)}));
}

bool moves(const StackObject &object) { return object.has_guards || object.offset_in_ledger; }

/// Assignment tracking takes a variable to start where its alloca does. These variables stay in
/// memory for all their life, so a declaration says as much.
void declare_tracked_variables(const FrameAnalysis &frame) {
  DenseSet<DebugVariableAggregate> declared;
  for (const StackObject &object : frame.objects) {
    auto *alloca = dyn_cast<AllocaInst>(object.address);
    if (alloca == nullptr || !moves(object)) continue;
    for (DbgVariableRecord *birth : at::getDVRAssignmentMarkers(alloca)) {
      declared.insert(DebugVariable(birth));
      DbgVariableRecord::createDVRDeclare(alloca, birth->getVariable(), birth->getExpression(),
                                          birth->getDebugLoc(), *birth);
    }
    alloca->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
  }
  if (declared.empty()) return;
  for (Instruction &instruction : instructions(*frame.function)) {
    for (DbgVariableRecord &record :
         make_early_inc_range(filterDbgVars(instruction.getDbgRecordRange()))) {
      if (record.isDbgAssign() && declared.contains(DebugVariable(&record)))
        record.eraseFromParent();
    }
  }
}

Align alignment_of(const Value &object) {
  if (const auto *alloca = dyn_cast<AllocaInst>(&object)) return alloca->getAlign();
  const auto &argument = cast<Argument>(object);
  return argument.getParent()->getDataLayout().getValueOrABITypeAlignment(
      argument.getParamAlign(), argument.getParamByValType());
}

std::uint64_t offset_in_block(const Value &object) {
  return alignTo(abi::kGuardSize, alignment_of(object));
}

/// Returns the object's new address, which is computed where the builder stands.
Value *move_into(AllocaInst &block, Value &object, IRBuilderBase &builder) {
  block.setAlignment(std::max(alignment_of(object), kGuardAlignment));
  block.setName(object.getName() + ".guarded");
  Value *address =
      builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), &block, offset_in_block(object));
  address->takeName(&object);
  object.replaceAllUsesWith(address);
  if (const auto *alloca = dyn_cast<AllocaInst>(&object)) block.copyMetadata(*alloca);
  mark_checked(block);
  return address;
}

/// Returns the place from which on the object's address is needed. In a long function, addresses
/// that were all computed on entry would fill the registers and then the stack.
Instruction &first_need_of(const StackObject &object, Instruction &start,
                           const DominatorTree &dominators) {
  const auto births = starts_of_life(*object.address);
  if (births.size() != 1) return start;
  Instruction *birth = births.front();
  const bool precedes_all = all_of(object.address->uses(), [&](const Use &use) {
    return isa<LifetimeIntrinsic>(use.getUser()) || dominators.dominates(birth, use);
  });
  return precedes_all ? *birth->getNextNode() : start;
}

/// The object's new address is computed before `place`.
void pad_fixed(const StackObject &object, Instruction &place) {
  Function &function = *place.getFunction();
  Value &original = *object.address;
  const std::uint64_t offset = offset_in_block(original);
  const std::uint64_t block_size = offset + object.size + abi::kGuardSize;
  BasicBlock &entry = function.getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  AllocaInst *block = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), block_size));
  record_place(*block, {offset, object.size});

  for (User *user : make_early_inc_range(original.users()))
    if (auto *marker = dyn_cast<LifetimeIntrinsic>(user)) point_marker_at(*marker, *block);
  DIBuilder debug_info(*function.getParent());
  replaceDbgDeclare(&original, block, debug_info, DIExpression::ApplyOffset,
                    static_cast<int>(offset));

  // Without a line this code is part of the prologue, so a debugger stops after an argument is
  // copied.
  builder.SetInsertPoint(&place);
  builder.SetCurrentDebugLocation({});
  Value *address = move_into(*block, original, builder);
  if (auto *alloca = dyn_cast<AllocaInst>(&original))
    alloca->eraseFromParent();
  else
    builder.CreateMemCpy(address, block->getAlign(), &original, alignment_of(original),
                         object.size);
}

/// The object's new address is computed before `place`. The markers are left without a purpose,
/// and go to `markers`, since one of them may be the place of another object.
void move_into_ledger(AllocaInst &object, AllocaInst &ledger, std::uint64_t offset,
                      Instruction &place, SmallVectorImpl<Instruction *> &markers) {
  for (User *user : object.users())
    if (auto *marker = dyn_cast<LifetimeIntrinsic>(user)) markers.push_back(marker);
  DIBuilder debug_info(*object.getModule());
  replaceDbgDeclare(&object, &ledger, debug_info, DIExpression::ApplyOffset,
                    static_cast<int>(offset));
  IRBuilder<> builder(&place);
  builder.SetCurrentDebugLocation({});
  object.replaceAllUsesWith(
      builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), &ledger, offset));
  object.eraseFromParent();
}

void move_fixed_objects(const FrameAnalysis &frame, AllocaInst *ledger) {
  Instruction &start = *frame.function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  const DominatorTree dominators(*frame.function);
  // All places are found first, since each change makes LLVM number a block's instructions anew.
  SmallVector<std::pair<const StackObject *, Instruction *>> places;
  for (const StackObject &object : frame.objects)
    if (moves(object)) places.emplace_back(&object, &first_need_of(object, start, dominators));
  SmallVector<Instruction *> markers;
  for (const auto &[object, place] : places) {
    if (const std::optional<std::uint64_t> offset = object->offset_in_ledger)
      move_into_ledger(*cast<AllocaInst>(object->address), *ledger, *offset, *place, markers);
    else
      pad_fixed(*object, *place);
  }
  for (Instruction *marker : markers) marker->eraseFromParent();
}

/// Pads a dynamic object. Its debug records follow the new address, which stays available while the
/// object is in use, as the block's address does not.
void pad_dynamic(const StackObject &object) {
  auto *alloca = cast<AllocaInst>(object.address);
  IRBuilder<> builder(alloca);
  Value *padding = builder.getInt64(offset_in_block(*alloca) + abi::kGuardSize);
  Value *block_size = builder.CreateAdd(emit_size(builder, object), padding);
  move_into(*builder.CreateAlloca(builder.getInt8Ty(), block_size), *alloca, builder);
  alloca->eraseFromParent();
}

} // namespace

void move_into_blocks(const FrameAnalysis &frame, AllocaInst *ledger) {
  declare_tracked_variables(frame);
  if (any_of(frame.objects, moves)) move_fixed_objects(frame, ledger);
  for (const StackObject &object : frame.dynamic_objects)
    if (object.has_guards) pad_dynamic(object);
}

std::optional<PlaceInBlock> place_of_object_in(const Value &block) {
  const auto *alloca = dyn_cast<AllocaInst>(&block);
  const MDNode *node = alloca == nullptr ? nullptr : alloca->getMetadata(kPlaceMetadata);
  if (node == nullptr) return std::nullopt;
  const auto number = [&](unsigned field) {
    return mdconst::extract<ConstantInt>(node->getOperand(field))->getZExtValue();
  };
  return PlaceInBlock{number(0), number(1)};
}

} // namespace reqsan::pass
