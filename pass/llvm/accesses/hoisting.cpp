// A hoisted mark never covers more than the loop touches: the gaps of a datatype are free to use.
#include "pass/llvm/accesses/accesses.h"
#include "pass/llvm/accesses/mark.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include <optional>

namespace reqsan::pass {

using namespace llvm;

namespace {

/// Up to this many inline tests cost less than a call.
constexpr unsigned kMaxShortTripCount = 4;

/// A Condition is the same in all iterations, and must have the given value.
struct Condition {
  Value *test;
  bool value;
};

/// A Schedule says that a block runs `count` times, in the first iterations, if its conditions
/// hold. Otherwise it never does.
struct Schedule {
  const SCEV *count;
  SmallVector<Condition, 2> conditions; // the innermost first
};

/// A Formula is an Access whose values have not been emitted yet.
struct Formula {
  const SCEV *address;
  const SCEV *size;
  const SCEV *stride;
  const SCEV *count;
};

SCEVExpander make_expander(ScalarEvolution &evolution) {
#if LLVM_VERSION_MAJOR < 22
  return SCEVExpander(evolution, evolution.getDataLayout(), "reqsan", false);
#else
  return SCEVExpander(evolution, "reqsan", false);
#endif
}

/// Hoists the marks of one loop. The loop must post and complete nothing, and its trip count must
/// be known on entry.
class LoopHoister {
public:
  LoopHoister(Loop &loop, ScalarEvolution &evolution, const DominatorTree &dominators)
      : loop_(&loop), evolution_(&evolution), dominators_(&dominators),
        entry_(loop.getLoopPreheader()->getTerminator()),
        word_(Type::getInt64Ty(entry_->getContext())), expander_(make_expander(evolution)) {}

  static bool suits(const Loop &loop, ScalarEvolution &evolution) {
    if (loop.getLoopPreheader() == nullptr || loop.getLoopLatch() == nullptr ||
        loop.getExitingBlock() == nullptr)
      return false;
    if (!all_of(loop.blocks(), [](const BasicBlock *block) { return all_of(*block, is_quiet); }))
      return false;
    const SCEV *repeats = evolution.getBackedgeTakenCount(&loop);
    return !isa<SCEVCouldNotCompute>(repeats) && repeats->getType()->getScalarSizeInBits() <= 64;
  }

  void try_hoist(CallInst &mark) {
    const Access access = Access::of(mark);
    const std::optional<Schedule> schedule = schedule_of(mark.getParent());
    if (!schedule) return;
    const std::optional<Formula> whole = over_all_iterations(access, schedule->count);
    if (!whole) return;
    for (const SCEV *part : {whole->address, whole->size, whole->stride, whole->count}) {
      if (!evolution_->isLoopInvariant(part, loop_) || !expander_.isSafeToExpandAt(part, entry_))
        return;
    }

    IRBuilder<> builder(entry_);
    builder.SetCurrentDebugLocation(mark.getDebugLoc());
    Value *count = compute(whole->count);
    for (const Condition &condition : schedule->conditions) {
      Value *none = builder.getInt64(0);
      count = builder.CreateSelect(condition.test, condition.value ? count : none,
                                   condition.value ? none : count);
    }
    insert_mark(builder, {compute(whole->address), compute(whole->size), compute(whole->stride),
                          count, access.is_write});
    mark.eraseFromParent();
  }

private:
  [[nodiscard]] std::optional<Schedule> schedule_of(const BasicBlock *block) const {
    Schedule schedule{};
    // An inner loop's preheader typically sits behind the test of whether that loop runs at all.
    while (!dominators_->dominates(block, loop_->getLoopLatch())) {
      const BasicBlock *before = block->getSinglePredecessor();
      const auto *branch = before == nullptr ? nullptr : dyn_cast<BranchInst>(&before->back());
      if (branch == nullptr) return std::nullopt;
      if (branch->isConditional()) {
        if (!loop_->isLoopInvariant(branch->getCondition())) return std::nullopt;
        schedule.conditions.push_back({branch->getCondition(), branch->getSuccessor(0) == block});
      }
      block = before;
    }
    const BasicBlock *exiting = loop_->getExitingBlock();
    schedule.count =
        evolution_->getNoopOrZeroExtend(evolution_->getBackedgeTakenCount(loop_), word_);
    if (dominators_->dominates(block, exiting))
      schedule.count = evolution_->getAddExpr(schedule.count, evolution_->getOne(word_));
    else if (!dominators_->dominates(exiting, block))
      return std::nullopt;
    return schedule;
  }

  [[nodiscard]] std::optional<Formula> over_all_iterations(const Access &access,
                                                           const SCEV *iterations) const {
    Formula each{evolution_->getSCEV(access.address), evolution_->getSCEV(access.size),
                 evolution_->getSCEV(access.stride), evolution_->getSCEV(access.count)};
    if (evolution_->isLoopInvariant(each.address, loop_)) {
      if (!evolution_->isKnownNonZero(iterations))
        each.count = evolution_->getMulExpr(
            each.count, evolution_->getUMinExpr(iterations, evolution_->getOne(word_)));
      return each;
    }

    const auto *walk = dyn_cast<SCEVAddRecExpr>(each.address);
    if (walk == nullptr || walk->getLoop() != loop_ || !walk->isAffine()) return std::nullopt;
    const SCEV *step = walk->getStepRecurrence(*evolution_);
    if (access.is_single()) {
      const unsigned trips = evolution_->getSmallConstantTripCount(loop_);
      if (trips != 0 && trips <= kMaxShortTripCount) return std::nullopt;
      return Formula{walk->getStart(), each.size, step, iterations};
    }
    // The bytes that an inner loop touches without gaps count as one piece in this loop.
    if (each.stride != each.size) return std::nullopt;
    return Formula{walk->getStart(), evolution_->getMulExpr(each.size, each.count), step,
                   iterations};
  }

  Value *compute(const SCEV *formula) {
    return expander_.expandCodeFor(formula, formula->getType(), entry_);
  }

  Loop *loop_;
  ScalarEvolution *evolution_;
  const DominatorTree *dominators_;
  Instruction *entry_;
  Type *word_;
  SCEVExpander expander_;
};

/// Returns the marks of the loop and of its inner loops.
SmallVector<CallInst *> marks_of(const Loop &loop) {
  SmallVector<CallInst *> marks;
  for (BasicBlock *block : loop.blocks()) {
    for (Instruction &instruction : *block)
      if (is_mark(instruction)) marks.push_back(cast<CallInst>(&instruction));
  }
  return marks;
}

/// After inlining, an exit test may compare the masked low half of a widened counter. SCEV finds
/// the trip count only if that is spelt as a truncation.
void unmask_exit_test(Loop &loop, ScalarEvolution &evolution) {
  using namespace PatternMatch;
  const BasicBlock *exiting = loop.getExitingBlock();
  const auto *branch = exiting == nullptr ? nullptr : dyn_cast<BranchInst>(&exiting->back());
  if (branch == nullptr || !branch->isConditional()) return;
  auto *test = dyn_cast<ICmpInst>(branch->getCondition());
  Value *counter = nullptr;
  const APInt *mask = nullptr;
  const APInt *limit = nullptr;
  if (test == nullptr || !test->isEquality() ||
      !match(test->getOperand(0), m_And(m_Value(counter), m_APInt(mask))) ||
      !match(test->getOperand(1), m_APInt(limit)) || !mask->isMask() || limit->ugt(*mask))
    return;
  IRBuilder<> builder(test);
  Type *narrow = builder.getIntNTy(mask->countr_one());
  test->setOperand(0, builder.CreateTrunc(counter, narrow));
  test->setOperand(1, builder.CreateTrunc(test->getOperand(1), narrow));
  evolution.forgetLoop(&loop);
}

/// A check rules out vectorising, and Clang would warn that it could not follow a pragma.
void withdraw_request_to_vectorise(Loop &loop) {
  if (hasVectorizeTransformation(&loop) == TM_ForcedByUser)
    addStringMetadataToLoop(&loop, "llvm.loop.isvectorized", 1);
}

} // namespace

bool hoist_marks(Function &function, FunctionAnalysisManager &analyses) {
  if (marks_in(function).empty()) return false;
  LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  if (loops.empty()) return false;
  DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  AssumptionCache &assumptions = analyses.getResult<AssumptionAnalysis>(function);
  for (Loop *loop : to_vector(loops))
    simplifyLoop(loop, &dominators, &loops, &evolution, &assumptions, nullptr, false);

  const SmallVector<Loop *, 4> outermost_first = loops.getLoopsInPreorder();
  for (Loop *loop : reverse(outermost_first)) {
    const SmallVector<CallInst *> marks = marks_of(*loop);
    if (marks.empty()) continue;
    unmask_exit_test(*loop, evolution);
    if (LoopHoister::suits(*loop, evolution)) {
      LoopHoister hoister(*loop, evolution, dominators);
      for (CallInst *mark : marks)
        if (loops.getLoopFor(mark->getParent()) == loop) hoister.try_hoist(*mark);
    }
    if (!marks_of(*loop).empty()) withdraw_request_to_vectorise(*loop);
  }
  return true;
}

} // namespace reqsan::pass
