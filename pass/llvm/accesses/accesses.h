// These are the steps of --reqsan-accesses, in the order that they run. The source's accesses get
// marks before the optimiser can invent others, and the marks become checks once it is done. Each
// step returns whether it changed the IR, and leaves alone what was compiled without the flag.
#pragma once

#include <llvm/IR/PassManager.h>

namespace reqsan::pass {

/// Marks the loads and stores of unoptimised code. It must run before ReqSan adds accesses of its
/// own.
bool mark_source_accesses(llvm::Module &module);

/// Erases the marks that can find nothing: on objects that MPI never gets, and repeated ones.
bool prune_marks(llvm::Function &function);

/// Prunes the marks of a function after inlining. It alternates with SROA, since a variable that
/// loses its marks may have been all that held the address of another.
bool prune_marks_and_promote(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

/// Replaces a mark in a loop by one before it, where that can stand for exactly the same bytes.
bool hoist_marks(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

/// Turns every mark into a check. It must run after the late phase, which would take a check for an
/// escape.
bool lower_marks(llvm::Module &module);

} // namespace reqsan::pass
