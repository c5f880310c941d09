// The unwinder calls a function's personality routine for each frame that it passes. A routine
// that reports the deaths in a ledger saves the function its landing pads, which would double the
// time to compile it.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace reqsan::pass {

/// The function gets the routine only in the late phase, since LLVM does not inline a function
/// into one that has another routine.
void ask_for_ledger_personality(llvm::Function &function);

/// Does what was asked for, if anything. No landing pad may be added afterwards.
void install_ledger_personality(llvm::Function &function);

} // namespace reqsan::pass
