// The calls that post by annotation or by contract, where mpi_calls.h has those of MPI.
#pragma once

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace reqsan::pass {

/// For a function with a `post` rule that another module defines. A definition needs no mark,
/// since it is seen to call the runtime.
void mark_posting_declaration(llvm::Function &function);

/// Whether it is such a function, or an entry point of the runtime that posts.
bool posts_for_library(const llvm::Function &function);

/// Whether this argument of a function that posts may be the buffer.
bool may_be_library_buffer(const llvm::Function &function, unsigned position);

/// Drops what `pure`, `const` and `noescape` promise of the function and of its calls, which would
/// let the optimiser drop a call, or hide that a buffer escapes.
void expose_effects(llvm::Function &function);

/// The same for each function that holds an annotation.
void expose_effects_of_annotations(llvm::Module &module);

} // namespace reqsan::pass
