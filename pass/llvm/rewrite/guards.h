// Guards are bytes on both sides of a stack object. These functions choose the objects that get
// them, write them and compare them. The emitted code refers to bytes outside the object, so
// move_into_blocks must be called afterwards.
#pragma once

#include "pass/llvm/analysis/frame.h"

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class IRBuilderBase;
} // namespace llvm

namespace reqsan::pass {

class RuntimeCalls;

/// Sets `has_guards` on those of the frame's objects that are among `buffers` and can have them.
void choose_guarded_objects(FrameAnalysis &frame,
                            const llvm::DenseSet<const llvm::Value *> &buffers);

/// Writes the guards wherever an object's life starts, unless a ledger does.
void insert_guard_writes(const FrameAnalysis &frame);

/// Compares the guards of a live object. The builder stays before the same instruction.
void check_guards(llvm::IRBuilderBase &builder, llvm::Value *address, llvm::Value *info,
                  llvm::Value *size);

/// Compares the guards of a dying object, if it has guards and they can be trusted.
void check_guards(llvm::IRBuilderBase &builder, RuntimeCalls &runtime, const DyingObject &dying);

} // namespace reqsan::pass
