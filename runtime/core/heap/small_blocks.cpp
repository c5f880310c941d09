#include "core/heap/small_blocks.h"

#include "platform/memory/readable.h"

namespace reqsan::core {
namespace {

using namespace glibc;

/// Reads the headers around a byte of a heap.
class Headers {
public:
  explicit Headers(Address byte) : page_(byte & -kPageSize), trusted_(trusted_main_heap()) {}

  /// The result is 0 if the header cannot be read.
  Address of(Address block) {
    const Address word = block - kHeaderSize;
    // glibc maps and unmaps the heaps of threads unseen, so an earlier probe would prove nothing.
    if (!trusted_.contains(word) && (word & -kPageSize) != page_) {
      if (!is_readable(word)) return 0;
      page_ = word & -kPageSize;
    }
    return header_of(block);
  }

private:
  Address page_; // can be read
  Range trusted_;
};

bool is_in_heap(Address byte) {
  if (trusted_main_heap().contains(byte)) return true;
  return main_heap().contains(byte) ? can_read(byte) : kind_of_page_at(byte) == PageKind::InArena;
}

/// Follows the chunks from `block`, and returns the first block that is not before `goal`, or 0.
Address walk(Address block, Address goal, Range heap) {
  Headers headers(goal);
  while (block < goal) {
    const Address header = headers.of(block);
    if (!is_header(header) || header > heap.end - block + kSmallestChunk) return 0;
    block += chunk_size_in(header);
  }
  return block;
}

} // namespace

Range small_block_for(Range bytes) {
  if (!small_blocks_have_headers || !is_in_heap(bytes.begin)) return {};
  Headers headers(bytes.begin);
  Range furthest;
  for (Address block = bytes.begin & -kAlignment; block > bytes.begin - kLargestSmallChunk;
       block -= kAlignment) {
    const Address header = headers.of(block);
    if (!is_small_chunk(header) || !is_header(header)) continue;
    const Range usable{block, block + chunk_size_in(header) - kHeaderSize};
    if (usable.end >= bytes.end) return usable;
    if (usable.end > std::max(bytes.begin, furthest.end)) furthest = usable;
  }
  return furthest;
}

Range heap_around(Address byte) {
  return main_heap().contains(byte) ? main_heap() : arena_at(byte);
}

Range follow_chunks_to(Address byte, Address anchor) {
  const Range heap = heap_around(byte);
  if (!small_blocks_have_headers || heap.empty()) return {};
  Headers headers(byte);
  // A heap's first chunk follows glibc's own structures, whose size depends on its version.
  Address first = (heap.begin + kHeaderSize + kAlignment - 1) & -kAlignment;
  if (!main_heap().contains(byte)) {
    const auto starts_chain = [&](Address block) {
      return (headers.of(block) & kPreviousIsInUse) != 0 && walk(block, block + 1, heap) != 0;
    };
    while (first <= byte && first < heap.begin + kPageSize && !starts_chain(first))
      first += kAlignment;
  }
  // The block of the byte is the last one that starts no later, and it starts within a small chunk.
  Address block = walk(heap.contains(anchor) ? anchor : first, byte - kLargestSmallChunk, heap);
  while (block != 0 && block <= byte) {
    const Address next = walk(block, block + 1, heap);
    if (next > byte) return {block, next - kHeaderSize};
    block = next;
  }
  return {};
}

} // namespace reqsan::core
