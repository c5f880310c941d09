// The two phases decide which objects are checked when. Each phase returns whether it may have
// changed the module.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace reqsan::pass {

/// The early phase runs on unoptimised code, where deaths follow the source exactly but checks
/// hinder the optimiser. It checks the few objects that are seen to reach a buffer argument, and
/// the dynamic ones that escape. Those that reach MPI also get guards, before the optimiser can
/// rely on their bounds, and are passed to the runtime.
bool run_early_phase(llvm::Module &module);

/// The late phase runs on optimised code, and checks every other object whose address still
/// escapes.
bool run_late_phase(llvm::Module &module);

} // namespace reqsan::pass
