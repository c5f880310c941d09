// Applies contracts files to a module.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace reqsan::pass {

/// On unoptimised code, while every function still stands on its own. Mistakes become ordinary
/// errors of the compiler. Returns whether it may have changed the module.
bool apply_contracts(llvm::Module &module);

} // namespace reqsan::pass
