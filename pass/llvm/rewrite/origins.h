// Keeps the frames and lines of an operation's origin from being optimised away.
#pragma once

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace reqsan::pass {

class CallChains;

/// Forbids merging and tail calls for the calls that a report may name, and for those that lead to
/// them. A loop of tail calls stays one.
void mark_origin_calls(llvm::Module &module, const CallChains &chains);

/// An invoke cannot be marked notail, and the optimiser may since have made it a call.
void renew_origin_marks(llvm::Function &function);

} // namespace reqsan::pass
