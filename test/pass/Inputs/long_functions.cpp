// A fake runtime links this file for the entry points that long functions call. They are made of
// those that short functions call.
#include <reqsan/abi.h>

#include <array>
#include <cstring>
#include <utility>

namespace {

using namespace reqsan::abi;

constexpr auto kGuard = [] {
  std::array<std::uint64_t, kGuardSize / sizeof(kGuardWord)> guard{};
  guard.fill(kGuardWord);
  return guard;
}();

bool is_guard(const char *bytes) { return std::memcmp(bytes, kGuard.data(), kGuardSize) == 0; }

void check(const void *address, std::size_t size, const ObjectInfo *info, std::uint32_t death) {
  const auto *bytes = static_cast<const char *>(address);
  if (info->has_guards && !(is_guard(bytes - kGuardSize) && is_guard(bytes + size)))
    __reqsan_guard_changed(address, info, size);
  const char *info_plus_death = reinterpret_cast<const char *>(info) + death;
  if (info->size != 0)
    __reqsan_died(address, info_plus_death);
  else
    __reqsan_died_sized(address, info_plus_death, size);
}

} // namespace

void __reqsan_enter_in_ledger(LedgerEntry *ledger, std::uint32_t position, void *address,
                              const ObjectInfo *info) noexcept {
  ledger[position] = {address, info};
  if (!info->has_guards) return;
  auto *bytes = static_cast<char *>(address);
  std::memcpy(bytes - kGuardSize, kGuard.data(), kGuardSize);
  std::memcpy(bytes + info->size, kGuard.data(), kGuardSize);
}

void __reqsan_died_in_ledger(LedgerEntry *ledger, std::uint32_t first, std::uint32_t count,
                             std::uint32_t death) noexcept {
  for (std::uint32_t i = first + count; i-- != first;) {
    if (const ObjectInfo *info = std::exchange(ledger[i].info, nullptr))
      check(ledger[i].address, info->size, info, death);
  }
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
