#include "origins.h"

#include "ir_queries.h"
#include "library_calls.h"
#include "mpi_calls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace reqsan::pass {

using namespace llvm;

namespace {

constexpr StringLiteral kOriginAttribute = "reqsan-origin";

void forbid_tail_call(CallBase &site) {
  auto *call = dyn_cast<CallInst>(&site);
  if (call != nullptr && !call->isMustTailCall()) call->setTailCallKind(CallInst::TCK_NoTail);
}

} // namespace

void mark_origin_calls(Module &module) {
  SetVector<Function *> posters;
  for (Function &function : module) {
    const mpi::CallSpec *row = find_mpi_call(function.getName());
    if ((row != nullptr && row->posts()) || posts_for_library(function)) posters.insert(&function);
  }
  for (std::size_t next = 0; next < posters.size(); ++next) {
    for (CallBase *call : direct_calls_of(*posters[next])) {
      call->addFnAttr(Attribute::NoMerge);
      call->addFnAttr(Attribute::get(module.getContext(), kOriginAttribute));
      forbid_tail_call(*call);
      posters.insert(call->getFunction());
    }
  }
}

void renew_origin_marks(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (call != nullptr && call->isTailCall() && call->hasFnAttr(kOriginAttribute))
      forbid_tail_call(*call);
  }
}

} // namespace reqsan::pass
