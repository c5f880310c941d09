#include "pass/llvm/rewrite/guards.h"
#include "pass/llvm/rewrite/rewriters.h"
#include "pass/llvm/rewrite/runtime_calls.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

namespace reqsan::pass {

using namespace llvm;

namespace {

/// Returns whether the allocas will all lie below the return address. These sanitizers move them
/// off the stack, and early code may yet become a coroutine's frame or be inlined into anything.
bool allocas_stay_in_frame(const FrameAnalysis &frame) {
  const Function &function = *frame.function;
  return frame.phase == Phase::Late && !function.isPresplitCoroutine() &&
         !function.hasFnAttribute(Attribute::SanitizeAddress) &&
         !function.hasFnAttribute(Attribute::SanitizeHWAddress) &&
         !function.hasFnAttribute(Attribute::SafeStack);
}

/// A function with this many deaths outside its loops is set-up or report code. There the compares
/// would double the text of the checks, to save a few nanoseconds each.
DenseSet<const DeathSite *> sites_not_worth_a_compare(const FrameAnalysis &frame) {
  constexpr std::size_t kFewest = 32;
  if (frame.deaths.size() < kFewest) return {};
  const LoopInfo loops{DominatorTree(*frame.function)};
  DenseSet<const DeathSite *> sites;
  for (const DeathSite &site : frame.deaths)
    if (!site.unwinding && loops.getLoopFor(site.before->getParent()) == nullptr)
      sites.insert(&site);
  if (sites.size() < kFewest) sites.clear();
  return sites;
}

/// Checks all objects of `group` behind at most one compare.
void check(ArrayRef<DyingObject> group, const DeathSite &site, bool is_cold,
           RuntimeCalls &runtime) {
  IRBuilder<> builder(site.before);
  builder.SetCurrentDebugLocation(group.front().location);
  // Unwinding takes microseconds, so there the compare would only add text.
  if (is_cold && !site.unwinding) {
    const StackObject &first = *group.front().object;
    Value *top = group.size() == 1 ? builder.CreateConstGEP1_64(builder.getInt8Ty(), first.address,
                                                                first.offset + first.size - 1)
                                   : builder.CreateIntrinsic(Intrinsic::addressofreturnaddress,
                                                             {builder.getPtrTy()}, {});
    runtime.enter_slow_path(builder, top);
  }
  for (const DyingObject &dying : group) runtime.call_died(builder, dying, is_cold);
}

} // namespace

void insert_death_checks(const FrameAnalysis &frame, RuntimeCalls &runtime) {
  const bool may_group = allocas_stay_in_frame(frame);
  const DenseSet<const DeathSite *> always_calling = sites_not_worth_a_compare(frame);
  // The sites are taken backwards, because the time to split a block grows with the code after the
  // split.
  for (const DeathSite &site : reverse(frame.deaths)) {
    const bool is_cold = !always_calling.contains(&site);
    IRBuilder<> builder(site.before);
    for (const DyingObject &dying : site.dying_objects) check_guards(builder, runtime, dying);
    SmallVector<DyingObject> group;
    for (const DyingObject &dying : site.dying_objects) {
      // A byval argument lies above the return address.
      if (may_group && isa<AllocaInst>(dying.object->address))
        group.push_back(dying);
      else
        check(dying, site, is_cold, runtime);
    }
    if (!group.empty()) check(group, site, is_cold, runtime);
  }
}

} // namespace reqsan::pass
