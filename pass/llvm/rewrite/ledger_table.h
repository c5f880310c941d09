#pragma once

#include "pass/llvm/analysis/frame.h"

namespace llvm {
class Constant;
} // namespace llvm

namespace reqsan::pass {

/// Adds the frame's abi::LedgerTable to the module. It is one array of bytes with the texts at its
/// end, since a constant for each object would slow down every pass over the module.
llvm::Constant *emit_ledger_table(const FrameAnalysis &frame,
                                  llvm::ArrayRef<abi::LedgerStep> steps);

} // namespace reqsan::pass
