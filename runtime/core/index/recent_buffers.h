#pragma once

#include "base/spin_lock.h"
#include "core/index/start_filter.h"
#include "core/operation.h"

#include <bit>
#include <mutex>

namespace reqsan::core {

/// The part of the buffer index where a few buffers in flight cost least to add and to remove. One
/// thread at a time fills and empties its slots. Any thread may search, and takes no lock until it
/// finds something.
class RecentBuffers {
public:
  static constexpr unsigned kSlots = 32;

  [[nodiscard]] bool empty() const { return used() == 0; }
  [[nodiscard]] bool may_contain_off_stack() const {
    return (used() & off_stack_.load(std::memory_order_relaxed)) != 0;
  }
  /// The result has a bit for each slot that is in use.
  [[nodiscard]] unsigned used() const { return used_.load(std::memory_order_acquire); }
  /// 'reqsan ps' reads those bits from another process.
  [[nodiscard]] Address address_of_used() const { return address_of(&used_); }

  /// Tells a free slot of the contiguous buffer that it is to hold, this time and the next.
  void aim(unsigned slot, Buffer &buffer, bool is_on_stack) {
    const unsigned others = off_stack_.load(std::memory_order_relaxed) & ~(1U << slot);
    off_stack_.store(others | (is_on_stack ? 0 : 1U << slot), std::memory_order_relaxed);
    const Address old_start = begins_[slot].load(std::memory_order_relaxed);
    if (old_start != buffer.hull.begin || buffers_[slot] == nullptr) {
      if (buffers_[slot] != nullptr) starts_.remove(old_start);
      static_cast<void>(starts_.add(buffer.hull.begin)); // so few never fill a counter
    }
    buffers_[slot] = &buffer;
    begins_[slot].store(buffer.hull.begin, std::memory_order_release);
    ends_[slot].store(buffer.hull.end, std::memory_order_release);
  }

  void fill(unsigned slot_bit) { used_.store(used() | slot_bit, std::memory_order_release); }

  /// The buffers' records stay, and may be used for the next ones. A search that has just found one
  /// may still be reading it, but only because the program is racing with its own operation.
  void vacate(unsigned slot_bits) { used_.store(used() & ~slot_bits, std::memory_order_release); }

  /// This form is for records that go elsewhere. `hand_over()` runs while no search can reach them.
  template <typename HandOver> void vacate(unsigned slot_bits, HandOver hand_over) {
    const std::lock_guard guard(lock_);
    hand_over();
    vacate(slot_bits);
  }

  [[gnu::always_inline]] [[nodiscard]] bool may_contain_near(Address start) const {
    return starts_.may_contain_near(start);
  }
  [[gnu::always_inline]] [[nodiscard]] bool may_contain_small(Range object) const {
    return starts_.may_contain_small(object);
  }
  [[nodiscard]] bool may_contain(Range object) const {
    return starts_.may_contain(object) && any_over(object);
  }

  [[nodiscard]] bool any_over(Range range) const {
    for (unsigned slots = used(); slots != 0; slots &= slots - 1)
      if (is_over(std::countr_zero(slots), range)) return true;
    return false;
  }

  template <typename Visit>
  [[gnu::noinline]] bool for_each_over(Range range, unsigned activities, Visit &visit) {
    return for_each_slot_over(range, [&](unsigned slot) {
      return (buffers_[slot]->activity() & activities) == 0 || visit(*buffers_[slot]);
    });
  }

  /// The slot of a buffer that is removed so stays in use, and matches nothing.
  template <typename Decide> void remove_if(Range range, Decide &decide) {
    for_each_slot_over(range, [&](unsigned slot) {
      if (decide(*buffers_[slot])) ends_[slot].store(INTPTR_MIN, std::memory_order_release);
      return true;
    });
  }

private:
  [[nodiscard]] bool is_over(unsigned slot, Range range) const {
    return range.begin < ends_[slot].load(std::memory_order_acquire) &&
           begins_[slot].load(std::memory_order_acquire) < range.end;
  }

  template <typename Visit> bool for_each_slot_over(Range range, Visit visit) {
    const std::lock_guard guard(lock_);
    for (unsigned slots = used(); slots != 0; slots &= slots - 1)
      if (is_over(std::countr_zero(slots), range) && !visit(std::countr_zero(slots))) return false;
    return true;
  }

  SpinLock lock_{LockRank::RecentBuffers};
  std::atomic<unsigned> used_{0};
  std::atomic<unsigned> off_stack_{0};
  std::array<std::atomic<Address>, kSlots> begins_{};
  std::array<std::atomic<Address>, kSlots> ends_{};
  std::array<Buffer *, kSlots> buffers_{};

  StartFilter starts_;
};

} // namespace reqsan::core
