// This analysis finds the calls that carry known objects towards MPI, and those objects. The
// analysis changes no IR.
#pragma once

#include "pass/llvm/analysis/frame.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/ValueHandle.h>

namespace llvm {
class CallBase;
} // namespace llvm

namespace reqsan::pass {

class BufferFlow;
class CallChains;

struct PassedObject {
  llvm::Value *address = nullptr;  // an alloca, a byval argument or a global of certain size
  llvm::Value *argument = nullptr; // as in abi::PassedObject
  const StackObject *on_stack = nullptr;
};

/// A relay is a function that is passed objects, and may not return plainly. It keeps them in its
/// own frame, and passes them anew to each call that leads to MPI. So a fiber that is suspended in
/// it leaves no entry behind in the thread.
struct PassingCall {
  llvm::WeakTrackingVH call; // follows a call that is replaced with an invoke
  llvm::SmallVector<PassedObject, 2> objects;
  bool is_in_relay = false;
  bool calls_relay = false;
  bool stays_last = false; // nothing may follow it, so that it can be a tail call
};

class PassingCallFinder {
public:
  /// Takes what it needs from the flow at once, so other functions may change afterwards.
  PassingCallFinder(BufferFlow &flow, const CallChains &chains);

  /// Returns the function's calls, each with the objects that are surely live at it.
  [[nodiscard]] std::vector<PassingCall> find_in(const FrameAnalysis &frame) const;

private:
  void find_relays(const CallChains &chains);

  llvm::DenseMap<const llvm::CallBase *, llvm::SmallVector<PassedObject, 2>> candidates_;
  llvm::DenseMap<const llvm::Function *, llvm::SmallVector<const llvm::CallBase *, 2>> calls_in_;
  llvm::DenseSet<const llvm::Function *> relays_;
  llvm::DenseSet<const llvm::CallBase *> in_tail_loops_;
};

} // namespace reqsan::pass
