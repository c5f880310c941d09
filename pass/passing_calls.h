// The calls that carry known objects towards MPI, and those objects. The analysis changes no IR.
#pragma once

#include "frame.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/ValueHandle.h>

namespace llvm {
class CallBase;
} // namespace llvm

namespace reqsan::pass {

class BufferFlow;

struct PassedObject {
  llvm::Value *address = nullptr;  // an alloca, a byval argument or a global of certain size
  llvm::Value *argument = nullptr; // as in abi::PassedObject
  const StackObject *on_stack = nullptr;
};

struct PassingCall {
  llvm::WeakTrackingVH call; // follows a call that is replaced with an invoke
  llvm::SmallVector<PassedObject, 2> objects;
};

class PassingCallFinder {
public:
  /// Takes what it needs from the flow at once, so other functions may change afterwards.
  explicit PassingCallFinder(BufferFlow &flow);

  /// The function's calls, each with the objects that are surely live at it.
  [[nodiscard]] std::vector<PassingCall> find_in(const Frame &frame) const;

private:
  llvm::DenseMap<const llvm::CallBase *, llvm::SmallVector<PassedObject, 2>> candidates_;
  llvm::DenseSet<const llvm::Function *> callers_;
};

} // namespace reqsan::pass
