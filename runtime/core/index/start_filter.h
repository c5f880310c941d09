#pragma once

#include "base/check.h"
#include "common/support/range.h"
#include "platform/arch/x86_64/bytes.h"

#include <array>
#include <atomic>

namespace reqsan::core {

/// Counts addresses by a hash, to rule out without a lock that any lies in a small range.
class StartFilter {
public:
  /// The result is false, and nothing is added, if the counter of this address is full.
  [[nodiscard]] bool add(Address start) {
    std::atomic<std::uint64_t> &word = words_[word_index(start)];
    const unsigned shift = counter_shift(start);
    std::uint64_t counters = word.load(std::memory_order_relaxed);
    do {
      if ((counters >> shift & kFullCounter) == kFullCounter) return false;
    } while (!word.compare_exchange_weak(counters, counters + (std::uint64_t{1} << shift),
                                         std::memory_order_relaxed));
    return true;
  }

  void remove(Address start) {
    words_[word_index(start)].fetch_sub(std::uint64_t{1} << counter_shift(start),
                                        std::memory_order_relaxed);
  }

  static constexpr std::size_t kNearSize = 128;

  /// This asks about the kNearSize bytes from an address that is aligned to 16.
  [[gnu::always_inline]] [[nodiscard]] bool may_contain_near(Address start) const {
    const std::size_t first = static_cast<std::size_t>(start) / kCounterSpan % (8 * kWords);
    return (load_eight_bytes(words_.data(), first) | (first + 7) / (8 * kWords)) != 0;
  }

  /// This says yes for any range that has more than eight counters.
  [[gnu::always_inline]] [[nodiscard]] bool may_contain_small(Range range) const {
    const std::size_t first = static_cast<std::size_t>(range.begin) / kCounterSpan;
    const std::size_t more = static_cast<std::size_t>(range.end - 1) / kCounterSpan - first;
    return more >= 8 || first % (8 * kWords) + more >= 8 * kWords ||
           load_eight_bytes(words_.data(), first % (8 * kWords)) << (56 - 8 * more) != 0;
  }

  [[nodiscard]] bool may_contain(Range range) const {
    CHECK(!range.empty());
    if (range.size() > kLargestRange) return true;
    const Address last = range.end - 1;
    std::uint64_t mask = ~std::uint64_t{0} << counter_shift(range.begin);
    for (Address byte = range.begin; (byte | (kWordSpan - 1)) < last; byte += kWordSpan) {
      if ((counters_at(byte) & mask) != 0) return true;
      mask = ~std::uint64_t{0};
    }
    return (counters_at(last) & mask & ~std::uint64_t{0} >> (56 - counter_shift(last))) != 0;
  }

private:
  // A counter stands for 16 bytes, which is malloc's alignment, and a word holds eight of them.
  static constexpr std::size_t kCounterSpan = 16;
  static constexpr Address kWordSpan = 8 * kCounterSpan;
  static constexpr std::uint64_t kFullCounter = 0xff;
  static constexpr std::size_t kWords = 8192;
  static constexpr Address kLargestRange = 16 * kWordSpan;

  static std::size_t word_index(Address byte) {
    return static_cast<std::size_t>(byte) / kWordSpan % kWords;
  }
  static unsigned counter_shift(Address byte) {
    return static_cast<std::size_t>(byte) / kCounterSpan % 8 * 8;
  }
  [[nodiscard]] std::uint64_t counters_at(Address byte) const {
    return words_[word_index(byte)].load(std::memory_order_relaxed);
  }

  std::array<std::atomic<std::uint64_t>, kWords + 1> words_{}; // the last is only there to be read
};

} // namespace reqsan::core
