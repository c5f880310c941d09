// The guard bytes on both sides of a stack object: which objects get them, writing and comparing.
// The code refers to bytes outside the object, for which make_room_for_guards then has to be
// called.
#pragma once

#include "pass/llvm/analysis/frame.h"

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class IRBuilderBase;
} // namespace llvm

namespace reqsan::pass {

class RuntimeCalls;

/// Sets `has_guards` on those of the frame's objects that are among `buffers` and can have them.
void choose_guarded_objects(Frame &frame, const llvm::DenseSet<const llvm::Value *> &buffers);

/// Writes the guards wherever an object's life starts.
void insert_guard_writes(const Frame &frame);

/// Compares the guards of a live object. The builder stays before the same instruction.
void check_guards(llvm::IRBuilderBase &builder, llvm::Value *address, llvm::Value *info,
                  llvm::Value *size);

/// The same, if the casualty has guards and they can be trusted.
void check_guards(llvm::IRBuilderBase &builder, RuntimeCalls &runtime, const Casualty &casualty);

} // namespace reqsan::pass
