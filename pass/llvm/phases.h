// Which objects are checked when. Each phase returns whether it may have changed the module.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace reqsan::pass {

/// On unoptimised code, where deaths follow the source exactly but checks hinder the optimiser:
/// the few objects that are seen to reach a buffer argument, and escaping dynamic ones. Those that
/// reach MPI also get guards, before the optimiser can rely on their bounds, and are passed to the
/// runtime.
bool run_early_phase(llvm::Module &module);

/// On optimised code: every other object whose address still escapes.
bool run_late_phase(llvm::Module &module);

} // namespace reqsan::pass
