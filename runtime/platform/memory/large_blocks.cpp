#include "platform/memory/large_blocks.h"

#include "base/atomics.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <span>

namespace reqsan {
namespace {

struct Block {
  std::atomic<Address> begin{0}; // 0 while the place is free
  std::atomic<Address> end{0};

  [[nodiscard]] bool holds(Range bytes) const {
    const Address first = begin;
    return first != 0 && Range{first, end}.contains(bytes) && begin == first;
  }
};

constinit std::array<Block, 256> blocks;
constinit std::atomic<std::size_t> places_used{0};

std::span<Block> used_blocks() { return std::span(blocks).first(places_used); }

} // namespace

void note_large_block(Range block) {
  for (std::size_t place = 0; place < blocks.size(); ++place) {
    Address none = 0;
    if (blocks[place].begin != 0 || !blocks[place].begin.compare_exchange_strong(none, block.begin))
      continue;
    blocks[place].end = block.end;
    raise_to(places_used, place + 1);
    return;
  }
}

void forget_large_block(Address begin) {
  for (Block &block : used_blocks()) {
    if (block.begin != begin) continue;
    block.end = 0;
    block.begin = 0;
  }
}

bool lies_in_large_block(Range bytes) {
  return std::ranges::any_of(used_blocks(), [&](const Block &block) { return block.holds(bytes); });
}

} // namespace reqsan
