// A free or an operator delete that the program defines is called directly, or is inlined, so the
// runtime cannot interpose on it. The function tells the runtime itself.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace reqsan::pass {

/// Returns whether it has changed the module.
bool watch_own_allocators(llvm::Module &module);

} // namespace reqsan::pass
