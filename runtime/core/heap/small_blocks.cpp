#include "core/heap/small_blocks.h"

#include "platform/memory/readable.h"

namespace reqsan::core {
namespace {

using namespace glibc;

/// Tells whether the word can be the header of a chunk in a heap, which has no mapping of its own.
bool is_header(Address word) {
  return (word & (kIsMapped | kHeaderSize)) == 0 && word >= kSmallestChunk;
}

/// Returns the part of a heap around the byte that can be read, as far as a small chunk reaches.
Range heap_around(Address byte) {
  if (const Range main = trusted_main_heap(); main.contains(byte)) return main;
  if (pages_need_probing || kind_of_page_at(byte) != PageKind::InArena) return {};
  const auto reach = [&](Address far) {
    return (far ^ byte) < kPageSize || kind_of_page_at(far) == PageKind::InArena ? far : byte;
  };
  return {reach(byte - kLargestSmallChunk) & -kPageSize,
          (reach(byte + kLargestSmallChunk) | (kPageSize - 1)) + 1};
}

} // namespace

Range small_block_for(Range bytes) {
  const Range heap = small_blocks_have_headers ? heap_around(bytes.begin) : Range{};
  if (heap.empty()) return {};
  Range furthest;
  const Address lowest = std::max(heap.begin + kHeaderSize, bytes.begin - kLargestSmallChunk);
  for (Address block = bytes.begin & -kAlignment; block >= lowest; block -= kAlignment) {
    const Address header = header_of(block);
    if (!is_small_chunk(header) || !is_header(header)) continue;
    const Address next = block + chunk_size_in(header);
    const Range usable{block, next - kHeaderSize};
    if (usable.end >= bytes.end) return usable;
    if (usable.end > std::max(bytes.begin, furthest.end) && next <= heap.end &&
        is_header(header_of(next)) && (header_of(next) & kPreviousIsInUse) != 0)
      furthest = usable;
  }
  return furthest;
}

bool is_surely_a_small_block(Range block) {
  constexpr int kChunksToFollow = 64;
  Range heap = trusted_main_heap();
  if (!heap.contains(block)) heap = arena_at(block.begin);
  Address next = block.begin;
  for (int chunks = 0; chunks < kChunksToFollow; ++chunks) {
    // The last chunk ends with the heap, or in two fenceposts that are smaller than any other.
    if (next > heap.end - kSmallestChunk) return next <= heap.end + kAlignment;
    // Another thread may be trimming the heap.
    if (!is_readable(next - kHeaderSize)) return false;
    const Address header = header_of(next);
    if (!is_header(header) || header > heap.size()) return false;
    next += chunk_size_in(header);
  }
  return true;
}

} // namespace reqsan::core
