#include "pass/llvm/rewrite/guards.h"
#include "pass/llvm/rewrite/rewriters.h"
#include "pass/llvm/rewrite/runtime_calls.h"

#include <llvm/IR/EHPersonalities.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

namespace reqsan::pass {

using namespace llvm;

namespace {

/// Functions with different personalities are not inlined into each other, so take the C++ one
/// where the module has it. The C one comes with the unwinder, and serves for cleanups.
Constant *personality_for(Module &module) {
  if (Function *cxx = module.getFunction(getEHPersonalityName(EHPersonality::GNU_CXX))) return cxx;
  FunctionType *type = FunctionType::get(Type::getInt32Ty(module.getContext()), true);
  return cast<Constant>(
      module.getOrInsertFunction(getEHPersonalityName(EHPersonality::GNU_C), type).getCallee());
}

bool catches_everything(const LandingPadInst &pad) {
  return any_of(seq(pad.getNumClauses()), [&](unsigned clause) {
    return pad.isCatch(clause) && pad.getClause(clause)->isNullValue();
  });
}

/// A PadTree is a tree of blocks, each of which checks one object and goes on to the next older.
/// The root resumes. Calls share the path for the objects that they share, which keeps the size
/// linear.
class PadTree {
public:
  PadTree(Function &function, RuntimeCalls &runtime)
      : function_(&function), runtime_(&runtime), builder_(function.getContext()),
        exception_type_(exception_type_of(function)), root_(add_step("reqsan.resume")),
        resume_(builder_.CreateResume(root_)) {}

  [[nodiscard]] ResumeInst &resume() const { return *resume_; }

  /// Returns the step that checks the youngest of the site's objects.
  PHINode *first_step_for(const ThrowSite &site) {
    PHINode *step = root_;
    for (const DyingObject &dying : site.dying_objects) {
      PHINode *&younger = steps_[{step, dying.object, dying.surely_live}];
      if (younger == nullptr) {
        younger = add_step("reqsan.unwind");
        builder_.SetInsertPoint(continue_at(*step, younger));
        call_compare_guards(builder_, *runtime_, dying, true);
        runtime_->call_died(builder_, dying);
      }
      step = younger;
    }
    return step;
  }

  /// Returns the landing pad for one more call that goes on to this step.
  BasicBlock *pad_before(PHINode &step) {
    Pad &pad = pads_[&step];
    if (pad.calls++ % kMostCallsOfPad == 0) {
      pad.block = add_block("reqsan.pad");
      LandingPadInst *exception = builder_.CreateLandingPad(exception_type_, 0);
      exception->setCleanup(true);
      continue_at(step, exception);
    }
    return pad.block;
  }

private:
  /// SimplifyCFG compares each pair of calls that share a landing pad.
  static constexpr unsigned kMostCallsOfPad = 64;

  struct Pad {
    BasicBlock *block = nullptr;
    unsigned calls = 0;
  };

  /// All landing pads of a function must have the same type.
  static Type *exception_type_of(const Function &function) {
    for (const BasicBlock &block : function)
      if (block.isLandingPad()) return block.getLandingPadInst()->getType();
    LLVMContext &context = function.getContext();
    return StructType::get(PointerType::getUnqual(context), Type::getInt32Ty(context));
  }

  BasicBlock *add_block(StringRef name) {
    BasicBlock *block = BasicBlock::Create(function_->getContext(), name, function_);
    builder_.SetInsertPoint(block);
    builder_.SetCurrentDebugLocation({});
    return block;
  }

  /// A step is known by the phi that carries the exception into its block.
  PHINode *add_step(StringRef name) {
    add_block(name);
    return builder_.CreatePHI(exception_type_, 2);
  }

  BranchInst *continue_at(PHINode &step, Value *exception) {
    step.addIncoming(exception, builder_.GetInsertBlock());
    return builder_.CreateBr(step.getParent());
  }

  Function *function_;
  RuntimeCalls *runtime_;
  IRBuilder<> builder_;
  Type *exception_type_;
  PHINode *root_;
  ResumeInst *resume_;
  std::map<std::tuple<PHINode *, const StackObject *, bool>, PHINode *> steps_;
  DenseMap<PHINode *, Pad> pads_;
};

} // namespace

void insert_unwind_pads(const FrameAnalysis &frame, const Ledger &ledger,
                        const DynamicList &dynamic_list, RuntimeCalls &runtime) {
  // Each pad becomes a cleanup. Otherwise the unwinder skips a pad whose handlers do not match, and
  // the checks behind it.
  for (LandingPadInst *pad : frame.pads)
    if (!catches_everything(*pad)) pad->setCleanup(true);
  if (frame.throws.empty()) return;

  Function &function = *frame.function;
  if (!function.hasPersonalityFn())
    function.setPersonalityFn(personality_for(*function.getParent()));
  PadTree tree(function, runtime);
  for (const ThrowSite &site : reverse(frame.throws)) {
    PHINode &step = *tree.first_step_for(site);
    for (CallInst *call : reverse(site.calls))
      changeToInvokeAndSplitBasicBlock(call, tree.pad_before(step));
  }
  ledger.release_all(tree.resume());
  dynamic_list.release_all(tree.resume());
}

} // namespace reqsan::pass
