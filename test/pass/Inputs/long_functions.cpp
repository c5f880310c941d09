// A fake runtime links this file for the entry points that long functions call. They are made of
// those that short functions call.
#include <reqsan/abi.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <map>
#include <set>
#include <utility>

#include <unwind.h>

namespace {

using namespace reqsan::abi;

constexpr auto kGuard = [] {
  std::array<std::uint64_t, kGuardSize / sizeof(kGuardWord)> guard{};
  guard.fill(kGuardWord);
  return guard;
}();

void check(const void *address, std::size_t size, const ObjectInfo *info, std::uint32_t death) {
  if (info->has_guards) __reqsan_guard_changed(address, info, size);
  const char *info_plus_death = reinterpret_cast<const char *>(info) + death;
  if (info->size != 0)
    __reqsan_died(address, info_plus_death);
  else
    __reqsan_died_sized(address, info_plus_death, size);
}

void begin(Ledger &ledger, std::size_t position) {
  const LedgerObject &object = ledger.table->objects()[position];
  char *bytes = reinterpret_cast<char *>(&ledger) + object.offset;
  ledger.addresses()[position] = bytes;
  if (!object.info.has_guards) return;
  std::memcpy(bytes - kGuardSize, kGuard.data(), kGuardSize);
  std::memcpy(bytes + object.info.size, kGuard.data(), kGuardSize);
}

void end(Ledger &ledger, std::size_t position, Death death) {
  const ObjectInfo &info = ledger.table->objects()[position].info;
  if (const void *address = std::exchange(ledger.addresses()[position], nullptr))
    check(address, info.size, &info, static_cast<std::uint32_t>(death));
}

void end_all(Ledger &ledger, Death death) {
  __reqsan_forget_passed_objects();
  for (std::size_t i = ledger.table->object_count; i-- != 0;) end(ledger, i, death);
}

void pass(Ledger &ledger, const LedgerStep &step) {
  const ObjectInfo &info = ledger.table->objects()[step.object].info;
  const auto *bytes = static_cast<const char *>(ledger.addresses()[step.object]);
  __reqsan_pass_object(bytes, info.size, &info,
                       step.action == LedgerAction::Pass ? nullptr : bytes + step.argument);
}

/// One function with one frame pointer always has its ledgers at the same places.
std::map<std::pair<std::uintptr_t, const void *>, std::set<Ledger *>> ledgers;

const void *function_around(const void *return_address) {
  return _Unwind_FindEnclosingFunction(const_cast<void *>(return_address));
}

} // namespace

void __reqsan_open_ledger(Ledger *ledger, const LedgerTable *table,
                          const void *frame_pointer) noexcept {
  *ledger = {.seal = 0, .opened_at = __builtin_return_address(0), .table = table, .noted_count = 0};
  std::fill_n(ledger->addresses(), table->object_count, nullptr);
  ledgers[{reinterpret_cast<std::uintptr_t>(frame_pointer), function_around(ledger->opened_at)}]
      .insert(ledger);
}

void __reqsan_take_steps(Ledger *ledger, std::uint32_t first) noexcept {
  for (const LedgerStep *step = ledger->table->steps() + first;; ++step) {
    switch (step->action) {
    case LedgerAction::Begin:
      begin(*ledger, step->object);
      break;
    case LedgerAction::End:
      end(*ledger, step->object, step->death);
      break;
    case LedgerAction::EndAll:
      end_all(*ledger, step->death);
      break;
    case LedgerAction::StartPassing:
      ledger->noted_count = __reqsan_passed_objects.count;
      break;
    case LedgerAction::Pass:
    case LedgerAction::PassArgument:
      pass(*ledger, *step);
      break;
    case LedgerAction::EndPassing:
      __reqsan_end_passing(ledger->noted_count);
      break;
    }
    if (step->is_last) return;
  }
}

void __reqsan_unwind_ledgers(std::uintptr_t return_address, std::uintptr_t /*stack_pointer*/,
                             std::uintptr_t frame_pointer) noexcept {
  const void *function = function_around(std::bit_cast<const void *>(return_address));
  for (Ledger *ledger : ledgers.at({frame_pointer, function})) end_all(*ledger, Death::Exception);
}

void __reqsan_died_in_list(const ListedObject *newest, const ListedObject *survivor,
                           std::uint32_t death) noexcept {
  for (; newest != survivor; newest = newest->older)
    check(newest->address, newest->size, newest->info, death);
}

std::size_t __reqsan_pass_object(const void *address, std::size_t size, const ObjectInfo *info,
                                 const void *argument) noexcept {
  auto &[count, entries] = __reqsan_passed_objects;
  entries[count % PassedObjects::kEntries] = {address, size, info, argument};
  return count++;
}

void __reqsan_end_passing(std::size_t old_count) noexcept {
  auto &[count, entries] = __reqsan_passed_objects;
  while (count > old_count) entries[--count % PassedObjects::kEntries].info = nullptr;
  count = old_count;
}
