// This analysis finds the calls that carry known objects towards MPI, and those objects. The
// analysis changes no IR.
#pragma once

#include "pass/llvm/analysis/frame.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/ValueHandle.h>

#include <map>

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

  /// The objects that a pointer may point into. All loads of one variable share such a list, which
  /// is as long as the function if each of its blocks sets the variable.
  struct Sources {
    llvm::SmallVector<llvm::Value *, 2> objects;
    bool is_certain = false; // There is one object, and the pointer derives from it on every path.
  };

  struct Candidates {
    llvm::SmallVector<PassedObject, 2> sure; // each with its argument
    llvm::SmallVector<const Sources *, 2> possible;
  };

private:
  const Sources &sources_of(llvm::Value &pointer, BufferFlow &flow);
  void find_relays(const CallChains &chains);

  std::map<std::pair<const llvm::Value *, bool>, Sources> sources_; // by pointer, or by variable
  llvm::DenseMap<const llvm::CallBase *, Candidates> candidates_;
  llvm::DenseMap<const llvm::Function *, llvm::SmallVector<const llvm::CallBase *, 2>> calls_in_;
  llvm::DenseSet<const llvm::Function *> relays_;
  llvm::DenseSet<const llvm::CallBase *> in_tail_loops_;
};

} // namespace reqsan::pass
