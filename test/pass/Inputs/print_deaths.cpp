// A stand-in for the runtime, which prints the deaths of lent objects:
//
//   died: variable 'reply' of ask, 4 bytes, by return, at ask.c:12
#include "probes.h"

#include <reqsan/abi.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <vector>

__thread reqsan::abi::ClearRange __reqsan_clear_range;

namespace {

constexpr std::array kKinds{"variable", "temporary", "array", "block", "global"};
constexpr std::array kDeaths{"return", "block end", "exception", "longjmp"};

std::vector<std::uintptr_t> loans;

void update_clear_range() {
  __reqsan_clear_range = {0, loans.empty() ? UINTPTR_MAX : std::ranges::min(loans)};
}

} // namespace

void __reqsan_died_sized(const void *address, const void *info_plus_death,
                         std::size_t size) noexcept {
  using namespace reqsan::abi;
  const std::uintptr_t death = reinterpret_cast<std::uintptr_t>(info_plus_death) & kDeathMask;
  const auto *info =
      reinterpret_cast<const ObjectInfo *>(static_cast<const char *>(info_plus_death) - death);
  size += info->size;
  const auto begin = reinterpret_cast<std::uintptr_t>(address);
  if (std::erase_if(loans, [&](std::uintptr_t loan) { return loan - begin < size; }) == 0) return;
  update_clear_range();

  const auto text = [&](std::int32_t distance) {
    return distance == 0 ? "?" : info->text(distance);
  };
  std::printf("died: %s '%s' of %s, %zu bytes, by %s, at %s:%u\n",
              kKinds.at(static_cast<std::size_t>(info->kind)), text(info->name),
              text(info->function), size, kDeaths.at(death), text(info->file), info->line);
}

void __reqsan_died(const void *address, const void *info_plus_death) noexcept {
  __reqsan_died_sized(address, info_plus_death, 0);
}

void lend(const void *address) {
  loans.push_back(reinterpret_cast<std::uintptr_t>(address));
  update_clear_range();
}

int PMPI_Isend(const void *address) {
  lend(address);
  return 0;
}

void touch(const void * /*address*/) {}

void say(const char *text) { std::puts(text); }

int opaque(int value) { return value; }

void fail() { throw 1; }
