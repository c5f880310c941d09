// This file marks the functions that the user keeps from the pass, by an attribute or an ignore
// list.
#pragma once

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace reqsan::pass {

/// Returns whether it may have changed the module.
bool mark_ignored_functions(llvm::Module &module);

bool is_ignored(const llvm::Function &function);

} // namespace reqsan::pass
