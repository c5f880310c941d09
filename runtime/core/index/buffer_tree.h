#pragma once

#include "base/atomics.h"
#include "common/support/function_ref.h"
#include "core/operation.h"

namespace reqsan::core {

struct Span;

/// Holds any number of buffers, in time that grows with its logarithm. That is so even for the
/// columns of one matrix, and for datatypes that join distant objects, whose hulls all overlap.
class BufferTree {
public:
  /// Any thread may ask this, without a lock.
  [[nodiscard]] bool empty() const { return size_ == 0; }

  void insert(Buffer &buffer);
  void erase(Buffer &buffer);

  /// Calls `visit` once for each buffer that may have a byte of `piece`, until it returns false,
  /// and then returns false too.
  bool for_each_over(const Piece &piece, FunctionRef<bool(Buffer &)> visit);

  /// No byte of `range` below the result belongs to a buffer.
  [[nodiscard]] Address clear_up_to(Range range) const;

private:
  IntervalTree<Buffer> contiguous_;
  IntervalTree<Span> with_gaps_;
  std::uint64_t searches_ = 0;
  Relaxed<std::size_t> size_;
};

} // namespace reqsan::core
