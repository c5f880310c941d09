#pragma once

#include "core/index/start_filter.h"
#include "core/operation.h"

namespace reqsan::core {

/// Rules out, for most objects that die, that a buffer lies in them. One thread at a time adds and
/// removes buffers. Any thread may ask meanwhile, without a lock.
class DeathFilter {
public:
  void add(Buffer &buffer) {
    BufferUse &use = buffer.use;
    use.is_known_by_start = use.lies_where_it_starts() && starts_.add(use.footprint.begin());
    if (!use.is_known_by_start) add_unfiltered(buffer.hull());
  }

  /// This form is for the few buffers of plain operations that are known by their start.
  [[gnu::always_inline]] void add_one_of_few(Address start) { starts_.add_one_of_few(start); }

  /// Runs when a buffer is no longer one of those few.
  void keep_for_longer(Buffer &buffer) {
    if (!buffer.use.is_known_by_start || !starts_.is_past_half(buffer.use.footprint.begin()))
      return;
    add_unfiltered(buffer.hull());
    remove(buffer);
    buffer.use.is_known_by_start = false;
  }

  void allow_near_queries() { starts_.allow_near_queries(); }

  [[gnu::always_inline]] void remove(const Buffer &buffer) {
    if (buffer.use.is_known_by_start) [[likely]]
      starts_.remove(buffer.use.footprint.begin());
    else
      unfiltered_ -= 1;
  }

  /// Makes the filter say yes to any object within these bytes.
  void add_unfiltered(Range bytes) {
    if (unfiltered_ == 0 || bytes.begin < unfiltered_begin_) unfiltered_begin_ = bytes.begin;
    if (unfiltered_ == 0 || bytes.end > unfiltered_end_) unfiltered_end_ = bytes.end;
    unfiltered_ += 1;
  }

  /// See StartFilter::may_contain_near().
  [[gnu::always_inline]] [[nodiscard]] bool may_contain_near(Address block) const {
    return starts_.may_contain_near(block) ||
           may_touch_unfiltered({block, block + StartFilter::kNearSize});
  }

  [[nodiscard]] bool may_contain(Range object) const {
    return may_touch_unfiltered(object) || starts_.may_contain(object);
  }

private:
  [[gnu::always_inline]] [[nodiscard]] bool may_touch_unfiltered(Range object) const {
    if (unfiltered_ == 0) [[likely]]
      return false;
    return object.begin < unfiltered_end_ && unfiltered_begin_ < object.end;
  }

  // These stand for the buffers that their first byte cannot stand for.
  Relaxed<std::size_t> unfiltered_;
  Relaxed<Address> unfiltered_begin_;
  Relaxed<Address> unfiltered_end_;
  StartFilter starts_;
};

} // namespace reqsan::core
