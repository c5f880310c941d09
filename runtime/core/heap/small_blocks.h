// Finds glibc's small blocks without any help from malloc and free. The header of such a block is
// among the few words before any of its bytes. Data may look like a header too, so the search takes
// whichever word leaves the program in the right.
#pragma once

#include "platform/memory/glibc_heap.h"
#include "platform/memory/host_memory.h"

namespace reqsan::core {

/// This flag is set if glibc's allocator serves the program, and the others are in the table.
inline constinit bool small_blocks_have_headers = false;

/// A request for at most this many bytes gets a small chunk. That may have 16 bytes to spare.
inline constexpr std::size_t kLargestSmallRequest = 256;
inline constexpr Address kLargestSmallChunk = 288;

constexpr bool is_small_chunk(Address header) {
  return static_cast<std::size_t>(header) <= kLargestSmallChunk + glibc::kAllFlags;
}

/// Returns the small block of the main heap that the bytes seem to begin, if they stay within it.
inline Range small_block_begun_by(Range bytes) {
  if (bytes.begin % glibc::kAlignment != 0 || !small_blocks_have_headers ||
      !trusted_main_heap().contains(bytes.begin - 1))
    return {};
  const Address header = glibc::header_of(bytes.begin);
  const Address end = bytes.begin + glibc::chunk_size_in(header) - glibc::kHeaderSize;
  return is_small_chunk(header) && bytes.end <= end ? Range{bytes.begin, end} : Range{};
}

/// Returns a block that may hold all of `bytes`, or else the one of their first byte that reaches
/// furthest. The result is empty if no small block can hold that byte.
Range small_block_for(Range bytes);

/// Tells whether the chunks that follow the block are sound too.
bool is_surely_a_small_block(Range block);

} // namespace reqsan::core
