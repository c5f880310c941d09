#include "pass/llvm/analysis/escape.h"

#include "pass/llvm/ir/llvm_versions.h"

#include <reqsan/abi.h>

#include <llvm/IR/IntrinsicInst.h>

#include <limits>

namespace reqsan::pass {

using namespace llvm;

namespace {

constexpr StringLiteral kCheckedMetadata = "reqsan.checked";

/// The optimiser drops metadata when it remakes an alloca, so the uses count as a mark too.
bool shows_check(const Instruction &user) {
  const auto *call = dyn_cast<CallBase>(&user);
  if (call == nullptr) return user.hasMetadata(kCheckedMetadata);
  const StringRef callee = call->getCalledOperand()->getName();
  return callee == abi::kDiedSymbol || callee == abi::kDiedSizedSymbol ||
         callee == abi::kOpenLedgerSymbol;
}

/// LLVM counts these as captures because they reveal the address, but none hands it on.
bool only_reveals_address(const Use &use) {
  const User *user = use.getUser();
  if (isa<StoreInst>(user)) return use.getOperandNo() == StoreInst::getPointerOperandIndex();
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(user)) return use.getOperandNo() == 0;
  if (isa<ICmpInst, LoadInst, MemIntrinsic>(user)) return true;
  const auto *call = dyn_cast<CallBase>(user);
  return call != nullptr && call->isArgOperand(&use) && call->isByValArgument(use.getOperandNo());
}

struct EscapeTracker final : CaptureVisitor {
  void tooManyUses() override { escape = Escape::Unchecked; }

  bool visit(const Use &use) override {
    if (shows_check(*cast<Instruction>(use.getUser())))
      escape = Escape::Checked;
    else if (!only_reveals_address(use))
      escape = Escape::Unchecked;
    return escape == Escape::Checked;
  }

  Escape escape = Escape::Never;
};

} // namespace

Escape escape_of(const Value &object) {
  const auto *alloca = dyn_cast<AllocaInst>(&object);
  if (alloca != nullptr && alloca->hasMetadata(kCheckedMetadata)) return Escape::Checked;
  EscapeTracker tracker;
  PointerMayBeCaptured(&object, &tracker, std::numeric_limits<unsigned>::max());
  return tracker.escape;
}

void mark_checked(Instruction &instruction) {
  instruction.setMetadata(kCheckedMetadata, MDNode::get(instruction.getContext(), {}));
}

} // namespace reqsan::pass
