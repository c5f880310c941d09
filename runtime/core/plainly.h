// Quick tests, for inlining, that a contiguous buffer needs no closer look.
#pragma once

#include "core/bounds.h"
#include "core/buffer_index.h"
#include "core/checksums.h"

namespace reqsan::core {

/// Whether judge_post would find nothing.
inline bool is_plainly_sound(const Buffer &buffer) {
  return is_plainly_in_bounds(buffer) && !buffer_index.may_have_any_over(buffer.hull);
}

/// Whether judge_completion would find nothing, and its object still lives.
inline bool is_plainly_unharmed(const Buffer &buffer) {
  if (buffer.death ||
      (has_guards(buffer.lending.object) && !guards_are_intact(buffer.lending.object)))
    return false;
  if (buffer.checksum_kind == ChecksumKind::None) return true;
  return is_word(buffer) ? word_in(buffer.hull) == buffer.checksum : !has_changed(buffer);
}

} // namespace reqsan::core
