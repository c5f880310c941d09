// CallChains tells what may happen below a call of unoptimised code. The analysis changes no IR.
#pragma once

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class CallBase;
class Function;
class Module;
} // namespace llvm

namespace reqsan::pass {

/// The answers are valid until the module's calls change.
class CallChains {
public:
  explicit CallChains(llvm::Module &module);

  /// Returns whether the call may become a jump in a loop of tail calls. The program may count on
  /// that loop to use no stack, so nothing may be added after the call.
  [[nodiscard]] bool is_in_tail_loop(const llvm::CallBase &call) const {
    return in_tail_loops_.contains(&call);
  }

  /// Returns whether the function may lead to a loop of tail calls, or to code that the pass cannot
  /// see. Such code may suspend a fiber, which then returns on another thread or never.
  [[nodiscard]] bool may_not_return_plainly(const llvm::Function &function) const {
    return may_not_return_plainly_.contains(&function);
  }

private:
  llvm::DenseSet<const llvm::CallBase *> in_tail_loops_;
  llvm::DenseSet<const llvm::Function *> may_not_return_plainly_;
};

} // namespace reqsan::pass
