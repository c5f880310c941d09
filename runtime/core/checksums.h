// Notices that the program has changed a buffer which the library is still to read.
#pragma once

#include "base/check.h"
#include "core/operation.h"
#include "platform/memory/host_memory.h"

namespace reqsan::core {

/// A buffer of 4 or 8 bytes needs no hash, and no probing unless pages_need_probing is set.
inline bool is_word(const Buffer &buffer) {
  return buffer.checksum_kind == ChecksumKind::Word &&
         !pages_need_probing.load(std::memory_order_relaxed);
}

/// The bytes must be readable.
[[gnu::no_sanitize_address]] inline std::uint64_t word_in(Range bytes) {
  CHECK(bytes.size() == 4 || bytes.size() == 8);
  using Half = std::uint32_t __attribute__((aligned(1), may_alias));
  return std::uint64_t{*pointer_to<const Half>(bytes.begin)} << 32U |
         *pointer_to<const Half>(bytes.end - 4);
}

/// The checksum is the top half of a product, so that changes to two numbers, such as to their
/// signs, do not cancel.
inline std::uint32_t checksum_of_word(Range bytes) { return hash_to_bits(word_in(bytes), 32); }

/// The checksum must be taken before the buffer goes in flight.
void take_checksum(Buffer &buffer);

/// Compares the checksum after the operation's completion. The buffer's object must be alive.
bool has_changed(const Buffer &buffer);

} // namespace reqsan::core
