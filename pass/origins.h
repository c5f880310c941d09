// Keeps the frames and lines of an operation's origin from being optimised away.
#pragma once

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace reqsan::pass {

/// Forbids tail calls and merging for posting calls, and for the calls that lead to them.
void mark_origin_calls(llvm::Module &module);

/// An invoke cannot be marked notail, and the optimiser may since have made it a call.
void renew_origin_marks(llvm::Function &function);

} // namespace reqsan::pass
