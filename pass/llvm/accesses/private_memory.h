#pragma once

#include "pass/llvm/analysis/escape.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>

namespace reqsan::pass {

/// Recognises the memory whose accesses need no check: objects whose address never leaves their
/// function, and constants. The answers hold until that function is optimised further.
class PrivateMemory {
public:
  bool holds(const llvm::Value *address) {
    llvm::SmallVector<const llvm::Value *> objects;
    llvm::getUnderlyingObjects(address, objects);
    return llvm::all_of(objects, [this](const llvm::Value *object) { return is_private(*object); });
  }

private:
  bool is_private(const llvm::Value &object) {
    if (const auto *global = llvm::dyn_cast<llvm::GlobalVariable>(&object))
      return global->isConstant();
    const auto *argument = llvm::dyn_cast<llvm::Argument>(&object);
    if (!llvm::isa<llvm::AllocaInst>(object) && (argument == nullptr || !argument->hasByValAttr()))
      return false;
    const auto [known, is_new] = stays_put_.try_emplace(&object);
    if (is_new) known->second = escape_of(object) == Escape::Never;
    return known->second;
  }

  llvm::DenseMap<const llvm::Value *, bool> stays_put_;
};

} // namespace reqsan::pass
