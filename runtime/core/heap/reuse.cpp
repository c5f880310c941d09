#include "core/heap/reuse.h"

#include "base/spin_lock.h"
#include "core/index/start_filter.h"
#include "core/upcalls.h"

#include <map>
#include <mutex>

namespace reqsan::core {
namespace {

// A StartFilter answers only for small ranges, so a second one has the addresses scaled down.
constexpr Address kCoarseScale = 128;

/// Requests that share an address share an entry, so that their number costs an allocation nothing.
struct Ledger {
  struct Watch {
    std::size_t count = 0;
    bool is_in_fine_filter = false;
    bool is_in_coarse_filter = false;
  };

  std::map<Address, Watch> watches;
  /// The key is a block's end. Each block holds a watched byte, and no two overlap.
  std::map<Address, Allocation> blocks;

  [[nodiscard]] bool watches_any_in(Range bytes) const {
    const auto first = watches.lower_bound(bytes.begin);
    return first != watches.end() && first->first < bytes.end;
  }

  auto block_at(Address byte) {
    const auto block = blocks.upper_bound(byte);
    return block != blocks.end() && block->second.bytes.contains(byte) ? block : blocks.end();
  }

  void erase_blocks_over(Range bytes) {
    auto block = blocks.upper_bound(bytes.begin);
    while (block != blocks.end() && block->second.bytes.overlaps(bytes))
      block = blocks.erase(block);
  }
};

using detail::watched_bytes;

constinit SpinLock lock;
constinit Ledger *ledger = nullptr;
constinit std::atomic<std::size_t> unfiltered_bytes{0};
constinit StartFilter fine_filter;
constinit StartFilter coarse_filter;

void stop_watching(void *pointer) {
  const Address byte = address_of(pointer);
  const std::lock_guard guard(lock);
  const auto place = ledger->watches.find(byte);
  Ledger::Watch &watch = place->second;
  if (--watch.count != 0) return;
  if (watch.is_in_fine_filter) fine_filter.remove(byte);
  if (watch.is_in_coarse_filter) coarse_filter.remove(byte / kCoarseScale);
  if (!watch.is_in_fine_filter || !watch.is_in_coarse_filter) --unfiltered_bytes;
  --watched_bytes;
  ledger->watches.erase(place);
  // The release of a block without a watched byte would go unnoticed.
  const auto block = ledger->block_at(byte);
  if (block != ledger->blocks.end() && !ledger->watches_any_in(block->second.bytes))
    ledger->blocks.erase(block);
}

} // namespace

std::shared_ptr<void> watch_for_reuse(Address byte) {
  const std::lock_guard guard(lock);
  if (ledger == nullptr) {
    ledger = new Ledger;
    report_every_allocation();
  }
  ledger->erase_blocks_over({byte, byte + 1});
  if (Ledger::Watch &watch = ledger->watches[byte]; watch.count++ == 0) {
    watch.is_in_fine_filter = fine_filter.add(byte);
    watch.is_in_coarse_filter = coarse_filter.add(byte / kCoarseScale);
    if (!watch.is_in_fine_filter || !watch.is_in_coarse_filter) ++unfiltered_bytes;
    ++watched_bytes;
  }
  return {pointer_to(byte), stop_watching};
}

std::optional<Allocation> allocation_at(Address byte) {
  const std::lock_guard guard(lock);
  const auto block = ledger->block_at(byte);
  return block != ledger->blocks.end() ? std::optional(block->second) : std::nullopt;
}

bool detail::may_be_watched(Range block) {
  if (block.empty()) return false;
  return unfiltered_bytes.load(std::memory_order_relaxed) != 0 ||
         (fine_filter.may_contain(block) &&
          coarse_filter.may_contain(
              {block.begin / kCoarseScale, (block.end - 1) / kCoarseScale + 1}));
}

void note_allocation(const Allocation &allocation) {
  const std::lock_guard guard(lock);
  if (ledger == nullptr || !ledger->watches_any_in(allocation.bytes)) return;
  ledger->erase_blocks_over(allocation.bytes);
  ledger->blocks.emplace(allocation.bytes.end, allocation);
}

void note_release(Address block) {
  const std::lock_guard guard(lock);
  if (ledger != nullptr) ledger->erase_blocks_over({block, block + 1});
}

} // namespace reqsan::core
