#include "checks/frames/stack_protector.h"

#include "base/per_thread.h"
#include "core/dead_buffers.h"
#include "core/index/buffer_index.h"
#include "core/index/thread_stacks.h"
#include "incidents/crash.h"
#include "platform/loader/next_symbol.h"
#include "platform/process/process.h"

#include <algorithm>
#include <cstring>

REQSAN_EXPORT [[noreturn]] void __stack_chk_fail() noexcept;

namespace reqsan::os {
namespace {

// The canary lies just below the saved registers and the padding that aligns the frame.
constexpr Address kCanaryZone = 192;

struct Receive {
  core::Evidence evidence;
  Activation owner;
};

struct RecentReceives {
  std::array<std::optional<Receive>, 16> ring;
  std::size_t count = 0;
};

Address canary_value() {
  Address value = 0;
  asm("mov %%fs:0x28, %0" : "=r"(value));
  return value;
}

constexpr std::uint8_t kStore = 0x89;
constexpr std::uint8_t kLoad = 0x8b;
constexpr std::ptrdiff_t kGuardUseSize = 9;

/// The opcode, if this is "op %fs:0x28, %reg".
std::optional<std::uint8_t> use_of_guard(const std::uint8_t *code) {
  constexpr std::uint8_t kAtFs28[] = {0x25, 0x28, 0, 0, 0};
  const bool is_use = code[0] == 0x64 && std::memcmp(code + 4, kAtFs28, sizeof kAtFs28) == 0;
  return is_use ? std::optional(code[2]) : std::nullopt;
}

struct Move {
  Address place;
  const std::uint8_t *end;
};

/// Decodes a move between offset(%rsp) or offset(%rbp) and the register of `use`.
std::optional<Move> move_at(const std::uint8_t *code, std::uint8_t opcode, const std::uint8_t *use,
                            const Frame &frame) {
  constexpr unsigned kRegisterBits = 0x38;
  if (code[0] != use[1] || code[1] != opcode || ((code[2] ^ use[3]) & kRegisterBits) != 0)
    return std::nullopt;
  const unsigned mode = code[2] >> 6U;
  const bool from_stack_pointer = (code[2] & 7U) == 4 && code[3] == 0x24 && mode != 3;
  const bool from_frame_pointer = (code[2] & 7U) == 5 && (mode == 1 || mode == 2);
  if (!from_stack_pointer && !from_frame_pointer) return std::nullopt;
  const std::uint8_t *operand = code + (from_stack_pointer ? 4 : 3);
  std::int32_t offset = mode == 1 ? (*operand ^ 0x80) - 0x80 : 0;
  if (mode == 2) std::memcpy(&offset, operand, sizeof offset);
  return Move{(from_stack_pointer ? frame.stack_pointer : frame.frame_pointer) + offset,
              operand + (mode == 2 ? sizeof offset : mode)};
}

/// Only the function's code tells where its canary is. It is stored just after a load of the guard,
/// but GCC may have moved %rsp by then. So its check, just after a load of the canary, comes first.
std::optional<Address> place_of_canary(const Frame &frame) {
  constexpr std::ptrdiff_t kLongestMove = 8;
  constexpr std::ptrdiff_t kFarthestStore = 64;
  const auto *end = pointer_to<const std::uint8_t>(frame.return_address - kGuardUseSize);
  const auto *begin = pointer_to<const std::uint8_t>(function_at(frame.return_address - 1));
  std::optional<Move> store;
  for (const std::uint8_t *use = begin; use != nullptr && use < end; ++use) {
    const std::optional<std::uint8_t> opcode = use_of_guard(use);
    if (!opcode) continue;
    if (opcode == kLoad) {
      for (const auto *code = use + kGuardUseSize;
           !store && code < std::min(end, use + kFarthestStore); ++code)
        store = move_at(code, kStore, use, frame);
      continue;
    }
    for (const auto *code = std::max(begin, use - kLongestMove); code < use; ++code)
      if (const auto load = move_at(code, kLoad, use, frame); load && load->end == use)
        return load->place;
  }
  return store ? std::optional(store->place) : std::nullopt;
}

std::optional<core::Evidence> pending_write_to(Range canary) {
  std::optional<core::Evidence> found;
  core::buffer_index.for_each_over(canary, core::kWriting, [&](const core::Buffer &buffer) {
    if (buffer.lending.footprint.intersects(canary)) found.emplace(buffer);
    return !found;
  });
  if (found || !core::any_dead_buffers()) return found;
  for (const core::DeadBuffer &dead : core::dead_buffers_of_this_thread())
    if (dead.evidence.lending.footprint.intersects(canary)) return dead.evidence;
  return std::nullopt;
}

/// Another function's receive may have had every right to those bytes in its day.
std::optional<core::Evidence> recent_write_to(Range canary, const Frame &frame) {
  const RecentReceives *recent = PerThread<RecentReceives>::find();
  for (std::size_t age = 1; recent != nullptr && age <= recent->ring.size(); ++age) {
    const std::optional<Receive> &receive =
        recent->ring[(recent->count - age) % recent->ring.size()];
    if (receive && receive->evidence.lending.footprint.intersects(canary) &&
        receive->owner.bytes.contains(canary) &&
        function_at(receive->owner.code - 1) == function_at(frame.return_address - 1))
      return receive->evidence;
  }
  return std::nullopt;
}

void explain_failure(const Frame &frame) {
  if (is_forked_child() || SpinLock::any_held_by_this_thread()) return;
  const std::optional<Address> place = place_of_canary(frame);
  if (!place || *place < frame.stack_pointer || !is_readable(*place)) return;
  const Range canary{*place, *place + 8};
  std::optional<core::Evidence> evidence = pending_write_to(canary);
  const bool is_pending = evidence.has_value();
  if (!is_pending) evidence = recent_write_to(canary, frame);
  if (!evidence) return;
  incidents::expect_abort();
  if (!core::claim(evidence->posting.origin, core::Kind::CanaryClobbered)) return;
  const auto *found = pointer_to<const std::uint8_t>(canary.begin);
  core::raise({.kind = core::Kind::CanaryClobbered,
               .stack = capture_stack(frame),
               .operations = {*evidence},
               .frame_code = frame.return_address,
               .moment = is_pending ? core::Moment::DeathWhilePending : core::Moment::Death,
               .damage = {canary.begin - evidence->lending.footprint.begin(),
                          {found, found + canary.size()}}});
}

} // namespace

void remember_receive_into(const Activation &owner, const core::Buffer &buffer) {
  if (buffer.hull.end <= owner.bytes.end - kCanaryZone) return;
  RecentReceives &recent = PerThread<RecentReceives>::get();
  recent.ring[recent.count++ % recent.ring.size()] = Receive{core::Evidence(buffer), owner};
}

[[gnu::no_sanitize_address]] bool may_touch_canary(Range bytes) {
  for (Address word = bytes.begin / 8 * 8; word < bytes.end; word += 8)
    if (*pointer_to<const Address>(word) == canary_value()) return true;
  return false;
}

} // namespace reqsan::os

void __stack_chk_fail() noexcept {
  reqsan::os::explain_failure(REQSAN_CALLER);
  REQSAN_NEXT(__stack_chk_fail)();
  __builtin_unreachable();
}
