// These are the changes that a FrameAnalysis calls for, in the order in which they must be made.
// Those of guards.h come before them, and those of padding.h after.
#pragma once

#include "pass/llvm/analysis/frame.h"
#include "pass/llvm/analysis/passing_calls.h"

namespace llvm {
class AllocaInst;
class IRBuilderBase;
} // namespace llvm

namespace reqsan::pass {

class RuntimeCalls;

/// Fills abi::PassedObjects before each call, and takes the entries back when it returns. It leaves
/// out the calls for which a ledger does that.
void insert_passed_objects(const FrameAnalysis &frame, llvm::ArrayRef<PassingCall> calls,
                           RuntimeCalls &runtime);

/// Calls the runtime for the objects of fixed size, and their guards, at each DeathSite. It asks
/// for the filters of filters.h where they pay.
void insert_death_checks(const FrameAnalysis &frame, RuntimeCalls &runtime);

/// Keeps the frame's ledger, if it has one. That takes the place of insert_death_checks.
class Ledger {
public:
  /// Has the runtime take a step at each birth, at each DeathSite and around the calls that it
  /// serves.
  Ledger(const FrameAnalysis &frame, llvm::ArrayRef<PassingCall> calls);

  /// Returns whether steps of the frame's ledger can pass the call's objects.
  static bool serves(const FrameAnalysis &frame, const PassingCall &site);

  /// Checks whatever is live, as an exception leaves the function.
  void release_all(llvm::Instruction &before) const;

  /// Returns the block that starts with the abi::Ledger, or null if the function has none.
  [[nodiscard]] llvm::AllocaInst *block() const { return block_; }

private:
  const FrameAnalysis *frame_;
  llvm::AllocaInst *block_ = nullptr;
  std::uint32_t end_all_ = 0; // the step that release_all takes
};

/// Links each dynamic object, as it is made, into a list on the stack. The list is saved and cut
/// back wherever the stack pointer is, so it is right for loops and conditions alike.
class DynamicList {
public:
  /// Builds the list and checks each DynamicRelease.
  DynamicList(const FrameAnalysis &frame, RuntimeCalls &runtime);

  /// Checks whatever is on the list, as an exception leaves the function.
  void release_all(llvm::Instruction &before) const;

private:
  void push(const StackObject &object) const;
  [[nodiscard]] llvm::AllocaInst *save_head(llvm::Instruction &before) const;
  void release(const DynamicRelease &site, llvm::AllocaInst *saved_head) const;
  void release_by_call(const DynamicRelease &site, llvm::AllocaInst *saved_head,
                       const llvm::DebugLoc &location) const;
  llvm::Value *survivor(llvm::IRBuilderBase &builder, llvm::AllocaInst *saved_head) const;

  const FrameAnalysis *frame_;
  RuntimeCalls *runtime_;
  llvm::AllocaInst *head_ = nullptr; // null if the function has no dynamic object
  bool is_volatile_;                 // Volatile slots stay right after a longjmp.
};

/// Makes exceptions stop in the function. It replaces calls, so the frame's pointers to them
/// dangle.
void insert_unwind_pads(const FrameAnalysis &frame, const Ledger &ledger,
                        const DynamicList &dynamic_list, RuntimeCalls &runtime);

/// Empties abi::PassedObjects in each landing pad of the calls.
void forget_passed_objects_on_unwind(llvm::ArrayRef<PassingCall> calls);

} // namespace reqsan::pass
