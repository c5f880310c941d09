// Most buffers lie where earlier ones lay. A safe zone keeps what the runtime has found out about
// such a place, so that the next buffer only needs comparing with it.
#pragma once

#include "core/index/thread_index.h"
#include "core/witness.h"

#include <optional>

namespace reqsan::core {

/// A stretch of memory that lies within one object or heap block, if any, and within one territory
/// of an index, and that is on no other thread's stack. It holds until the generation changes, or
/// the witness does.
struct SafeZone {
  Range bytes;
  Witness witness;
  Rivals rivals = 0;
  bool is_readable = false; // so are all of its bytes

  [[gnu::always_inline]] [[nodiscard]] bool contains(Range hull) const {
    return bytes.contains(hull) && witness.holds();
  }
};

/// Returns a zone around `hull`, if there is one. `bounds` are those of the object or the frame
/// that holds it, or empty if it is in none that is known.
std::optional<SafeZone> safe_zone_around(Range hull, Range bounds, ThreadIndex &index);

} // namespace reqsan::core
