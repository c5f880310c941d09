// Guards are bytes on both sides of a stack object. These functions choose the objects that get
// them, write them and compare them. The emitted code refers to bytes outside the object, so
// move_into_blocks must be called afterwards.
#pragma once

#include "pass/llvm/analysis/frame.h"

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class CallInst;
class IRBuilderBase;
} // namespace llvm

namespace reqsan::pass {

class RuntimeCalls;

/// SSE takes an operand from memory only at this alignment, which saves the compare an instruction.
inline constexpr llvm::Align kGuardAlignment = llvm::Align::Constant<16>();

/// Sets `has_guards` on those of the frame's objects that are among `buffers` and can have them.
void choose_guarded_objects(FrameAnalysis &frame,
                            const llvm::DenseSet<const llvm::Value *> &buffers);

/// Writes the guards wherever an object's life starts, unless a ledger does.
void insert_guard_writes(const FrameAnalysis &frame);

struct GuardedBytes {
  llvm::Value *address;
  llvm::Value *size;
};

/// Splits the builder's block, and moves the builder into a cold one that runs if a guard of any of
/// these live objects has changed.
void enter_if_guards_changed(llvm::IRBuilderBase &builder, llvm::ArrayRef<GuardedBytes> objects);

/// Has the runtime compare the guards of a dying object. Returns null if it has none, or they
/// cannot be trusted.
llvm::CallInst *call_compare_guards(llvm::IRBuilderBase &builder, RuntimeCalls &runtime,
                                    const DyingObject &dying, bool is_cold);

} // namespace reqsan::pass
