// Notices that the program has changed a buffer which the library is still to read.
#pragma once

#include "base/check.h"
#include "core/operation.h"
#include "platform/memory/host_memory.h"

namespace reqsan::core {

/// One number or two needs no hash, and no probing unless pages have been closed.
inline bool is_word(const Buffer &buffer) {
  return buffer.checksum_kind == ChecksumKind::Word &&
         !pages_were_closed.load(std::memory_order_relaxed);
}

/// The bytes can be read.
[[gnu::no_sanitize_address]] inline std::uint64_t word_in(Range bytes) {
  CHECK(bytes.size() == 4 || bytes.size() == 8);
  using Half = std::uint32_t __attribute__((aligned(1), may_alias));
  return std::uint64_t{*pointer_to<const Half>(bytes.begin)} << 32U |
         *pointer_to<const Half>(bytes.end - 4);
}

/// The top half of a product, so that changes to two numbers, such as to their signs, do not
/// cancel.
inline std::uint32_t checksum_of_word(Range bytes) { return hash_to_bits(word_in(bytes), 32); }

/// Before the buffer goes in flight.
void take_checksum(Buffer &buffer);

/// After its operation's completion, while its object lives.
bool has_changed(const Buffer &buffer);

} // namespace reqsan::core
