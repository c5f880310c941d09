// These are small changes to IR that several parts of the pass make.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace reqsan::pass {

/// Moves the builder into a new block, which runs only if the condition holds.
inline void enter_unlikely(llvm::IRBuilderBase &builder, llvm::Value *condition,
                           llvm::StringRef name) {
  const llvm::DebugLoc location = builder.getCurrentDebugLocation();
  llvm::Instruction *end = llvm::SplitBlockAndInsertIfThen(
      condition, builder.GetInsertPoint(), false,
      llvm::MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
  end->getParent()->setName(name);
  builder.SetInsertPoint(end);
  builder.SetCurrentDebugLocation(location);
}

/// Declares the function where it is new, with the types of these arguments. A null `result` is
/// void.
inline llvm::CallInst *call_by_name(llvm::IRBuilderBase &builder, llvm::StringRef name,
                                    llvm::ArrayRef<llvm::Value *> arguments,
                                    llvm::AttributeList attributes = {},
                                    llvm::Type *result = nullptr) {
  llvm::SmallVector<llvm::Type *> types;
  for (const llvm::Value *argument : arguments) types.push_back(argument->getType());
  llvm::CallInst *call = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          name,
          llvm::FunctionType::get(result != nullptr ? result : builder.getVoidTy(), types, false),
          attributes),
      arguments);
  call->setAttributes(attributes);
  return call;
}

/// Returns a place that is reached when the call returns, and in no other way.
inline llvm::BasicBlock::iterator after_return(llvm::CallBase &call) {
  auto *invoke = llvm::dyn_cast<llvm::InvokeInst>(&call);
  if (invoke == nullptr) return std::next(call.getIterator());
  if (invoke->getNormalDest()->getSinglePredecessor() == nullptr) SplitCriticalEdge(invoke, 0);
  return invoke->getNormalDest()->getFirstInsertionPt();
}

/// This must run before the entry block is split, since an alloca after the split would stop being
/// static.
inline void hoist_static_allocas(llvm::Function &function,
                                 llvm::function_ref<bool(const llvm::AllocaInst &)> stays = {}) {
  llvm::BasicBlock &entry = function.getEntryBlock();
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(
           llvm::make_range(entry.getFirstNonPHIOrDbgOrAlloca(), entry.end()))) {
    auto *alloca = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (alloca != nullptr && alloca->isStaticAlloca() && !(stays && stays(*alloca)))
      alloca->moveBefore(entry, entry.begin());
  }
}

} // namespace reqsan::pass
