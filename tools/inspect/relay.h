// Carries texts from the copies of a command through their launcher's output. A launcher mixes
// their streams wherever its buffer ends, and may put a label before each line.
#pragma once

#include "common/support/words.h"

#include <cstdint>

namespace reqsan::tools {

/// Cuts a text into lines, each of which must go out in one write. `text` is printable ASCII, and
/// `sender` differs from that of every other copy.
Words parcels_of(const std::string &text, std::uint64_t sender);

struct Delivery {
  Words texts;
  std::size_t damaged = 0; // texts that came in part
  Words other_lines{};
};

Delivery unpack_parcels(const std::string &output);

} // namespace reqsan::tools
