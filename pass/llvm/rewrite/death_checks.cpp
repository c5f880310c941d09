#include "pass/llvm/rewrite/filters.h"
#include "pass/llvm/rewrite/guards.h"
#include "pass/llvm/rewrite/rewriters.h"
#include "pass/llvm/rewrite/runtime_calls.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

namespace reqsan::pass {

using namespace llvm;

namespace {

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

} // namespace

void insert_death_checks(const FrameAnalysis &frame, RuntimeCalls &runtime) {
  const DenseSet<const DeathSite *> always_calling = sites_not_worth_a_compare(frame);
  for (const DeathSite &site : frame.deaths) {
    // Unwinding takes microseconds, so there a filter would only add text.
    const bool is_filtered = !site.unwinding && !always_calling.contains(&site);
    IRBuilder<> builder(site.before);
    for (const DyingObject &dying : site.dying_objects) {
      CallInst *call = call_compare_guards(builder, runtime, dying, site.unwinding);
      if (call != nullptr && is_filtered) ask_for_filter(*call, dying.object->size);
    }
    for (const DyingObject &dying : site.dying_objects) {
      CallInst &call = runtime.call_died(builder, dying, site.unwinding);
      if (is_filtered) ask_for_filter(call, dying.object->size);
    }
  }
}

} // namespace reqsan::pass
