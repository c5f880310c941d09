// This file finds the rules whose function seems to be misspelt. One source file cannot be sure,
// since the function may be in another. So it leaves its doubts to the running program, which hears
// from all files.
#pragma once

#include "common/contracts/rules.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/MapVector.h>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace reqsan::pass {

/// The rules are elements of one vector, so their addresses give the order of the files.
using RuleSet = std::set<const contracts::Rule *>;
using RuleMatches = llvm::MapVector<llvm::Function *, RuleSet>;

/// Adds a constructor that tells the runtime which names this module has and which it doubts. A
/// name that can hardly be anything but a slip of the fingers also gets a warning at once.
void record_contract_names(llvm::Module &module, llvm::ArrayRef<contracts::Rule> rules,
                           const RuleMatches &matches);

} // namespace reqsan::pass
