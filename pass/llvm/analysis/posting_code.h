// An object can be pending only if something was posted during its life. This analysis finds the
// code during which that can happen. Most of what strings and containers do is not among it.
#pragma once

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class Function;
class Instruction;
class Module;
} // namespace llvm

namespace reqsan::pass {

class PostingCode {
public:
  /// Takes what it needs from the module at once, so its functions may get checks afterwards.
  explicit PostingCode(llvm::Module &module);

  /// Returns whether something may be posted during the instruction, by this thread or by one that
  /// it meets.
  [[nodiscard]] bool includes(const llvm::Instruction &instruction) const;

private:
  llvm::DenseSet<const llvm::Function *> quiet_; // the functions during which nothing is posted
};

} // namespace reqsan::pass
