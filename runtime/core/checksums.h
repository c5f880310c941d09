// Notices that the program has changed a buffer which the library is still to read.
#pragma once

#include "core/operation.h"

#include <optional>

namespace reqsan::core {

// These two are defined by os/, or by a test.

/// Whether the host can read these bytes now. It cannot read a device's memory.
bool can_read(Range bytes);
/// Whether it is sure to, for as long as their object lives.
bool stays_readable(Range bytes);

/// None if a byte that it needs cannot be read.
std::optional<std::uint64_t> checksum_of(const Footprint &footprint);

/// One number or two is its own checksum.
inline bool is_word(const Buffer &buffer) { return buffer.checksum_kind == ChecksumKind::Word; }

/// The bytes are 4 or 8, and can be read.
[[gnu::no_sanitize_address]] inline std::uint64_t word_in(Range bytes) {
  using Half = std::uint32_t __attribute__((aligned(1), may_alias));
  return std::uint64_t{*pointer_to<const Half>(bytes.begin)} << 32U |
         *pointer_to<const Half>(bytes.end - 4);
}

/// Before the buffer goes in flight.
void take_checksum(Buffer &buffer);

/// After its operation's completion, while its object lives.
bool has_changed(const Buffer &buffer);

} // namespace reqsan::core
