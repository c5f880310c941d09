#include "pass/llvm/analysis/call_chains.h"

#include "pass/llvm/ir/ir_queries.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

#include <map>

namespace reqsan::pass {
namespace {

/// A JumpNode is a function in the graph of the calls that may become jumps.
struct JumpNode {
  llvm::SmallVector<JumpNode *, 2> targets;
  const JumpNode *component = nullptr; // one node stands for each strongly connected component
};

} // namespace
} // namespace reqsan::pass

template <> struct llvm::GraphTraits<reqsan::pass::JumpNode *> {
  using NodeRef = reqsan::pass::JumpNode *;
  using ChildIteratorType = NodeRef *;
  // NOLINTNEXTLINE(readability-identifier-naming): LLVM's name
  static NodeRef getEntryNode(NodeRef node) { return node; }
  static ChildIteratorType child_begin(NodeRef node) { return node->targets.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->targets.end(); }
};

namespace reqsan::pass {

using namespace llvm;

namespace {

/// Returns whether the call enters code of the program that is not in this module.
bool enters_unseen_code(const CallBase &call, const TargetLibraryInfoImpl &c_library) {
  if (call.isInlineAsm()) return call.mayHaveSideEffects();
  const Function *callee = call.getCalledFunction();
  if (callee == nullptr) return true;
  if (!callee->isDeclaration() || callee->isIntrinsic()) return false;
  LibFunc known{};
  return !c_library.getLibFunc(*callee, known) &&
         none_of(ArrayRef<StringRef>({"MPI_", "PMPI_", "MPIX_", "__reqsan_"}),
                 [&](StringRef prefix) { return callee->getName().starts_with(prefix); });
}

/// Finds the calls after which a function may return with nothing left to do, once it is optimised.
class LastCalls {
public:
  struct Ending {
    SmallVector<const CallBase *, 2> calls;
    bool may_do_nothing = false; // so an inlined call of the function may vanish
  };

  const Ending &of(const Function &function) {
    // The empty entry is what a recursive call sees.
    const auto [known, is_new] = endings_.try_emplace(&function);
    if (is_new) {
      ++depth_;
      known->second = walk_back_from_returns(function);
      --depth_;
    }
    return known->second;
  }

private:
  /// This limit bounds the compiler's own stack.
  static constexpr unsigned kMaxDepth = 64;

  Ending walk_back_from_returns(const Function &function) {
    Ending ending;
    SetVector<const BasicBlock *> blocks;
    for (const BasicBlock &block : function)
      if (isa<ReturnInst>(block.getTerminator())) blocks.insert(&block);
    for (std::size_t next = 0; next < blocks.size(); ++next) {
      const BasicBlock *block = blocks[next];
      const auto passes = [&](const Instruction &step) { return may_vanish(step, ending); };
      if (!all_of(reverse(*block), passes) || block->isEHPad()) continue;
      ending.may_do_nothing |= block->isEntryBlock();
      blocks.insert(pred_begin(block), pred_end(block));
    }
    return ending;
  }

  bool may_vanish(const Instruction &instruction, Ending &ending) {
    if (const auto *store = dyn_cast<StoreInst>(&instruction))
      return isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr || isa<IntrinsicInst>(call)) return true;
    ending.calls.push_back(call);
    const Function *callee = call->getCalledFunction();
    return callee != nullptr && !callee->isDeclaration() && depth_ < kMaxDepth &&
           of(*callee).may_do_nothing;
  }

  std::map<const Function *, Ending> endings_; // references stay valid as it grows
  unsigned depth_ = 0;
};

DenseSet<const CallBase *> find_tail_loops(const Module &module,
                                           const TargetLibraryInfoImpl &c_library) {
  std::map<const Function *, JumpNode> nodes;
  JumpNode root;
  JumpNode unseen_code; // may jump to any function that it can name or has the address of
  const auto target_of = [&](const CallBase &call) {
    return enters_unseen_code(call, c_library) ? &unseen_code : &nodes[call.getCalledFunction()];
  };
  SmallVector<const CallBase *> jumps;
  LastCalls last_calls;
  for (const Function &function : module) {
    if (function.isDeclaration() || function.hasOptNone()) continue;
    JumpNode &node = nodes[&function];
    root.targets.push_back(&node);
    if (function.getName() != "main" && (!function.hasLocalLinkage() || function.hasAddressTaken()))
      unseen_code.targets.push_back(&node);
    for (const CallBase *call : last_calls.of(function).calls) {
      node.targets.push_back(target_of(*call));
      jumps.push_back(call);
    }
  }
  for (auto component = scc_begin(&root); !component.isAtEnd(); ++component)
    for (JumpNode *node : *component) node->component = component->front();

  DenseSet<const CallBase *> in_loops;
  for (const CallBase *call : jumps)
    if (nodes[call->getFunction()].component == target_of(*call)->component) in_loops.insert(call);
  return in_loops;
}

} // namespace

CallChains::CallChains(Module &module) {
  const TargetLibraryInfoImpl c_library{Triple(module.getTargetTriple())};
  in_tail_loops_ = find_tail_loops(module, c_library);

  const auto is_unusual = [&](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return call != nullptr && (is_in_tail_loop(*call) || enters_unseen_code(*call, c_library));
  };
  SetVector<Function *> functions;
  for (Function &function : module)
    if (any_of(instructions(function), is_unusual)) functions.insert(&function);
  for (std::size_t next = 0; next < functions.size(); ++next)
    for (CallBase *call : direct_calls_of(*functions[next])) functions.insert(call->getFunction());
  may_not_return_plainly_.insert(functions.begin(), functions.end());
}

} // namespace reqsan::pass
