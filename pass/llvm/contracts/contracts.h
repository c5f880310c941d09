// Applies contracts files to a module.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace reqsan::pass {

/// The module must be unoptimised, so that no function is inlined yet. Mistakes become ordinary
/// errors of the compiler. Returns whether it may have changed the module.
bool apply_contracts(llvm::Module &module);

} // namespace reqsan::pass
