#include "pass/llvm/analysis/escape.h"
#include "pass/llvm/ir/ir_queries.h"
#include "pass/llvm/rewrite/rewriters.h"
#include "pass/llvm/rewrite/runtime_calls.h"

#include <llvm/IR/IRBuilder.h>

namespace reqsan::pass {

using namespace llvm;

namespace {

constexpr Align kEntryAlignment = Align::Of<abi::LedgerEntry>();

/// Returns whether one call can serve for both deaths, which follow each other at one site.
bool go_together(const DyingObject &first, const DyingObject &second) {
  return std::abs(first.object - second.object) == 1 && first.death == second.death &&
         first.location == second.location;
}

} // namespace

Ledger::Ledger(const FrameAnalysis &frame, RuntimeCalls &runtime)
    : frame_(&frame), runtime_(&runtime) {
  if (!frame.has_ledger) return;
  BasicBlock &entry = frame.function->getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  const std::uint64_t size = frame.objects.size() * sizeof(abi::LedgerEntry);
  entries_ =
      builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size), nullptr, "reqsan.ledger");
  entries_->setAlignment(kEntryAlignment);
  mark_checked(*entries_);

  Instruction &start = *entry.getFirstNonPHIOrDbgOrAlloca();
  builder.SetInsertPoint(&start);
  builder.SetCurrentDebugLocation({});
  builder.CreateMemSet(entries_, builder.getInt8(0), size, kEntryAlignment);
  for (const StackObject &object : frame.objects)
    if (!object.has_markers) enter(builder, object);

  for (const StackObject &object : frame.objects) {
    for (Instruction *birth : starts_of_life(*object.address)) {
      builder.SetInsertPoint(birth->getNextNode());
      builder.SetCurrentDebugLocation(birth->getDebugLoc());
      enter(builder, object);
    }
  }
  for (const DeathSite &site : frame.deaths) check(site);
}

/// Calls get an entry's position and not its address, which would stay in a register from the
/// object's birth to its death.
std::size_t Ledger::position_of(const StackObject &object) const {
  return &object - frame_->objects.data();
}

void Ledger::enter(IRBuilderBase &builder, const StackObject &object) const {
  Value *info = runtime_->info(object);
  // Stores are quicker to compile than a call, except in the one long block of a function without
  // invokes. There MachineCSE walks back to the first store of the same stack slot for each.
  if (object.has_guards || frame_->function->doesNotThrow()) {
    call_runtime(builder, abi::kEnterInLedgerSymbol,
                 {entries_, builder.getInt32(position_of(object)), object.address, info});
    return;
  }
  const auto store = [&](Value *value, std::size_t offset) {
    Value *field = builder.CreateConstInBoundsGEP1_64(
        builder.getInt8Ty(), entries_, position_of(object) * sizeof(abi::LedgerEntry) + offset);
    return builder.CreateAlignedStore(value, field, kEntryAlignment);
  };
  mark_checked(*store(object.address, offsetof(abi::LedgerEntry, address)));
  store(info, offsetof(abi::LedgerEntry, info));
}

void Ledger::check(const DeathSite &site) const {
  IRBuilder<> builder(site.before);
  for (ArrayRef<DyingObject> rest = site.dying_objects; !rest.empty();) {
    std::size_t count = 1;
    while (count < rest.size() && go_together(rest[count - 1], rest[count])) ++count;
    builder.SetCurrentDebugLocation(rest.front().location);
    call_died(builder, *std::min(rest.front().object, rest[count - 1].object), count,
              rest.front().death);
    rest = rest.drop_front(count);
  }
}

void Ledger::call_died(IRBuilderBase &builder, const StackObject &oldest, std::size_t count,
                       abi::Death death) const {
  call_runtime(builder, abi::kDiedInLedgerSymbol,
               {entries_, builder.getInt32(position_of(oldest)), builder.getInt32(count),
                builder.getInt32(static_cast<unsigned>(death))});
}

void Ledger::release_all(Instruction &before) const {
  if (entries_ == nullptr) return;
  IRBuilder<> builder(&before);
  builder.SetCurrentDebugLocation(frame_->end);
  call_died(builder, frame_->objects.front(), frame_->objects.size(), abi::Death::Exception);
}

} // namespace reqsan::pass
