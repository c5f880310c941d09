#include "pass/llvm/analysis/escape.h"
#include "pass/llvm/analysis/ledger_layout.h"
#include "pass/llvm/ir/ir_edits.h"
#include "pass/llvm/ir/ir_queries.h"
#include "pass/llvm/rewrite/ledger_table.h"
#include "pass/llvm/rewrite/personality.h"
#include "pass/llvm/rewrite/rewriters.h"
#include "pass/llvm/rewrite/runtime_calls.h"

#include <llvm/IR/IRBuilder.h>

namespace reqsan::pass {

using namespace llvm;
using abi::LedgerAction;

namespace {

/// Returns how far the argument lies from the start of its object, if a step can say that.
std::optional<std::int32_t> distance_of_argument(const PassedObject &object,
                                                 const DataLayout &layout) {
  APInt distance(64, 0);
  const Value *base = object.argument->stripAndAccumulateConstantOffsets(layout, distance, true);
  if (base != object.address || !distance.isSignedIntN(32)) return std::nullopt;
  return static_cast<std::int32_t>(distance.getSExtValue());
}

CallInst &call_steps(IRBuilderBase &builder, AllocaInst &ledger, std::size_t first) {
  return call_runtime(builder, abi::kTakeStepsSymbol, {&ledger, builder.getInt32(first)});
}

/// A Script collects the steps of a function, and then has as few calls as possible take them.
class Script {
public:
  Script(const FrameAnalysis &frame, AllocaInst &ledger) : frame_(&frame), ledger_(&ledger) {}

  /// The steps before one instruction are taken in the order in which they are added.
  void add(Instruction &before, LedgerAction action, const StackObject *object = nullptr,
           std::int32_t argument = 0) {
    due_[&before].push_back({{position_of(object), argument, action, {}, false}, {}});
  }

  void add_death(Instruction &before, const DyingObject &dying) {
    add(before, LedgerAction::End, dying.object);
    due_[&before].back().step.death = dying.death;
    due_[&before].back().location = dying.location;
  }

  /// An object that stays outside the ledger's block needs a store of its address in place of a
  /// step.
  void add_birth(Instruction &before, const StackObject &object) {
    if (object.offset_in_ledger) {
      add(before, LedgerAction::Begin, &object);
      return;
    }
    IRBuilder<> builder(&before);
    Value *field = builder.CreateConstInBoundsGEP1_64(
        builder.getInt8Ty(), ledger_, offset_of_address_in_ledger(position_of(&object)));
    StoreInst *store = builder.CreateStore(object.address, field);
    mark_checked(*store);
    births_by_store_.insert(store);
  }

  /// Inserts the calls, and returns the steps that they refer to.
  std::vector<abi::LedgerStep> insert_calls() {
    for (BasicBlock &block : *frame_->function) {
      last_call_ = {};
      for (Instruction &instruction : block) {
        if (const auto found = due_.find(&instruction); found != due_.end())
          for (const DueStep &due : found->second) take(due, instruction);
        step_over(instruction);
      }
    }
    return std::move(steps_);
  }

private:
  struct DueStep {
    abi::LedgerStep step;
    DebugLoc location; // of a death
  };

  /// A step may be taken early, by the last call, if the code in between cannot tell.
  struct LastCall {
    CallInst *call = nullptr; // null if no step may join it
    bool has_death = false;
    bool memory_was_accessed = false;
  };

  [[nodiscard]] std::uint32_t position_of(const StackObject *object) const {
    return object == nullptr ? 0 : static_cast<std::uint32_t>(object - frame_->objects.data());
  }

  [[nodiscard]] bool may_join_last_call(const DueStep &due) const {
    if (last_call_.call == nullptr) return false;
    if (due.step.action != LedgerAction::End) return true;
    // A report takes the line of a death from the call.
    return !last_call_.memory_was_accessed &&
           (!last_call_.has_death || last_call_.call->getDebugLoc() == due.location);
  }

  void take(const DueStep &due, Instruction &before) {
    if (may_join_last_call(due)) {
      steps_.back().is_last = false;
    } else {
      IRBuilder<> builder(&before);
      last_call_ = {&call_steps(builder, *ledger_, steps_.size())};
    }
    steps_.push_back(due.step);
    steps_.back().is_last = true;
    if (due.step.action != LedgerAction::End) return;
    last_call_.call->setDebugLoc(due.location);
    last_call_.has_death = true;
  }

  void step_over(const Instruction &instruction) {
    if (instruction.isLifetimeStartOrEnd()) return;
    if ((isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction)) ||
        births_by_store_.contains(&instruction))
      last_call_ = {};
    else if (instruction.mayReadOrWriteMemory())
      last_call_.memory_was_accessed = true;
  }

  const FrameAnalysis *frame_;
  AllocaInst *ledger_;
  DenseMap<const Instruction *, SmallVector<DueStep, 2>> due_;
  SmallPtrSet<const Instruction *, 4> births_by_store_;
  std::vector<abi::LedgerStep> steps_;
  LastCall last_call_;
};

void add_passing(Script &script, const PassingCall &site) {
  auto &call = cast<CallBase>(*site.call);
  script.add(call, LedgerAction::StartPassing);
  for (const PassedObject &object : site.objects) {
    if (object.argument == nullptr) {
      script.add(call, LedgerAction::Pass, object.on_stack);
    } else {
      script.add(call, LedgerAction::PassArgument, object.on_stack,
                 distance_of_argument(object, call.getDataLayout()).value_or(0));
    }
  }
}

std::vector<abi::LedgerStep> insert_steps(const FrameAnalysis &frame, ArrayRef<PassingCall> calls,
                                          AllocaInst &ledger, Instruction &start) {
  Script script(frame, ledger);
  const auto served = to_vector(make_pointer_range(make_filter_range(
      calls, [&](const PassingCall &site) { return Ledger::serves(frame, site); })));
  for (const PassingCall *site : served)
    script.add(*after_return(cast<CallBase>(*site->call)), LedgerAction::EndPassing);
  for (const StackObject &object : frame.objects) {
    if (!object.has_markers) script.add_birth(start, object);
    for (Instruction *birth : starts_of_life(*object.address))
      script.add_birth(*birth->getNextNode(), object);
  }
  for (const DeathSite &site : frame.deaths)
    for (const DyingObject &dying : site.dying_objects) script.add_death(*site.before, dying);
  for (const PassingCall *site : served) add_passing(script, *site);
  return script.insert_calls();
}

} // namespace

bool Ledger::serves(const FrameAnalysis &frame, const PassingCall &site) {
  if (!frame.has_ledger || site.is_in_relay || site.calls_relay || site.stays_last) return false;
  return all_of(site.objects, [&](const PassedObject &object) {
    return object.on_stack != nullptr && object.on_stack->size != 0 &&
           (object.argument == nullptr ||
            distance_of_argument(object, frame.function->getDataLayout()));
  });
}

Ledger::Ledger(const FrameAnalysis &frame, ArrayRef<PassingCall> calls) : frame_(&frame) {
  if (!frame.has_ledger) return;
  Function &function = *frame.function;
  BasicBlock &entry = function.getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  block_ = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), frame.ledger_size), nullptr,
                                "reqsan.ledger");
  block_->setAlignment(frame.ledger_alignment);
  mark_checked(*block_);

  std::vector<abi::LedgerStep> steps =
      insert_steps(frame, calls, *block_, *entry.getFirstNonPHIOrDbgOrAlloca());
  end_all_ = steps.size();
  steps.push_back({0, 0, LedgerAction::EndAll, abi::Death::Exception, true});

  builder.SetInsertPoint(&*entry.getFirstNonPHIOrDbgOrAlloca());
  builder.SetCurrentDebugLocation({});
  Value *frame_pointer = ConstantPointerNull::get(builder.getPtrTy());
  if (frame.ledger_stays_in_frame) function.addFnAttr(Attribute::NoInline);
  if (frame.ledger_stays_in_frame && !function.doesNotThrow()) {
    frame_pointer = builder.CreateIntrinsic(Intrinsic::frameaddress, {builder.getPtrTy()},
                                            {builder.getInt32(0)});
    ask_for_ledger_personality(function);
  }
  call_runtime(builder, abi::kOpenLedgerSymbol,
               {block_, emit_ledger_table(frame, steps), frame_pointer});
}

void Ledger::release_all(Instruction &before) const {
  if (block_ == nullptr) return;
  IRBuilder<> builder(&before);
  builder.SetCurrentDebugLocation(frame_->end);
  call_steps(builder, *block_, end_all_);
}

} // namespace reqsan::pass
