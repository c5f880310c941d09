// A marker is a call that stands for an access of the source while the optimiser runs. It seems to
// write memory that only other calls can reach, so it is never speculated, deleted or moved across
// an MPI call, and yet is in the way of no load or store.
#pragma once

#include "../llvm_versions.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace reqsan::pass {

inline constexpr llvm::StringLiteral kMarkerName = "reqsan.access";

/// `count` pieces of `size` bytes, each `stride` bytes after the last. The numbers are i64.
struct Access {
  llvm::Value *address;
  llvm::Value *size;
  llvm::Value *stride;
  llvm::Value *count;
  bool is_write;

  static Access single(llvm::Value *address, llvm::Value *size, bool is_write) {
    llvm::Type *word = size->getType();
    return {address, size, llvm::ConstantInt::get(word, 0), llvm::ConstantInt::get(word, 1),
            is_write};
  }

  static Access of(const llvm::CallInst &marker) {
    return {marker.getArgOperand(0), marker.getArgOperand(1), marker.getArgOperand(2),
            marker.getArgOperand(3),
            llvm::cast<llvm::Constant>(marker.getArgOperand(4))->isOneValue()};
  }

  [[nodiscard]] bool is_single() const {
    const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(count);
    return constant != nullptr && constant->isOne();
  }
};

/// Calls a function that looks at its first argument, an address, but not at what is there.
inline llvm::CallInst *call_observer(llvm::IRBuilderBase &builder, llvm::StringRef name,
                                     llvm::ArrayRef<llvm::Value *> arguments) {
  using llvm::Attribute;
  llvm::SmallVector<llvm::Type *> types;
  for (const llvm::Value *argument : arguments) types.push_back(argument->getType());
  const llvm::FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      name, llvm::FunctionType::get(builder.getVoidTy(), types, false));
  llvm::CallInst *call = builder.CreateCall(callee, arguments);
  call->setOnlyAccessesInaccessibleMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::NoMerge); // a merged call would have no line
  call->addParamAttr(0, no_capture(builder.getContext()));
  call->addParamAttr(0, Attribute::ReadNone);
  return call;
}

inline void insert_marker(llvm::IRBuilderBase &builder, const Access &access) {
  using llvm::Attribute;
  llvm::CallInst *marker = call_observer(
      builder, kMarkerName,
      {access.address, access.size, access.stride, access.count, builder.getInt1(access.is_write)});
  for (const Attribute::AttrKind kind :
       {Attribute::NoCallback, Attribute::NoFree, Attribute::NoSync, Attribute::WillReturn})
    marker->addFnAttr(kind);
  marker->addFnAttr(Attribute::get(builder.getContext(), "call-inline-cost", "0"));
  // Some analyses ask the callee rather than the call.
  marker->getCalledFunction()->setAttributes(marker->getAttributes());
}

inline bool is_marker(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == kMarkerName;
}

inline llvm::SmallVector<llvm::CallInst *> markers_in(llvm::Function &function) {
  llvm::SmallVector<llvm::CallInst *> markers;
  if (function.getParent()->getFunction(kMarkerName) == nullptr) return markers;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (is_marker(instruction)) markers.push_back(llvm::cast<llvm::CallInst>(&instruction));
  return markers;
}

/// Whether the program surely goes on after the instruction, with no operation posted or completed
/// in it, by this thread or by one that it meets.
inline bool is_quiet(const llvm::Instruction &instruction) {
  if (instruction.isAtomic() || instruction.isVolatile()) return false;
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr || llvm::isa<llvm::MemIntrinsic>(call)) return true;
  if (call->isInlineAsm() || !call->willReturn() || !call->doesNotThrow()) return false;
  // The functions of libm only write errno.
  return call->hasFnAttr(llvm::Attribute::NoSync) || call->onlyWritesMemory();
}

} // namespace reqsan::pass
