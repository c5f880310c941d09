#include "core/index/buffer_tree.h"

#include "core/footprints/pattern.h"

#include <vector>

namespace reqsan::core {
namespace {

/// The bytes whose address, modulo the stride, is from `first` up to `first + width`.
struct Comb {
  Address stride = 0; // 0 for all bytes
  Address first = 0;
  Address width = 0;

  /// Returns the comb with this stride that covers the piece.
  static Comb over(const Piece &piece, Address stride) {
    const bool is_in_step = piece.count == 1 || piece.stride % stride == 0;
    const Address first = (piece.begin % stride + stride) % stride;
    return {stride, first, is_in_step ? piece.length : piece.hull().size()};
  }

  [[nodiscard]] Comb joined(const Comb &other) const {
    if (stride != other.stride) return {};
    const Address lowest = std::min(first, other.first);
    return {stride, lowest, std::max(first + width, other.first + other.width) - lowest};
  }

  [[nodiscard]] bool misses(const Piece &piece) const {
    if (stride == 0) return false;
    const Comb other = over(piece, stride);
    const Address distance = (other.first - first + stride) % stride;
    return distance >= width && distance + other.width <= stride;
  }
};

constexpr auto kSkipNothing = [](const auto & /*node*/) { return false; };

} // namespace

/// The whole of a buffer with gaps, or the part of it that lies in one object.
struct Span {
  Range bytes;
  Comb comb;
  Buffer *buffer;
  TreeLinks<Span> links{};
  Comb comb_of_subtree{};

  [[nodiscard]] Range hull() const { return bytes; }

  void summarise() {
    comb_of_subtree = comb;
    for (const Span *child : {links.left, links.right})
      if (child != nullptr) comb_of_subtree = comb_of_subtree.joined(child->comb_of_subtree);
  }
};

struct Spans {
  std::vector<Span> all;
  std::uint64_t latest_search = 0; // keeps a search from visiting the buffer twice
};

namespace {

Spans *spans_of(Buffer &buffer) {
  // More copies than these are an array, and not separate objects that happen to lie evenly apart.
  constexpr Address kMostJoinedCopies = 16;
  auto *spans = new Spans;
  const auto add = [&](const Piece &part) {
    spans->all.push_back(
        {part.hull(), part.count > 1 ? Comb::over(part, part.stride) : Comb{}, &buffer});
  };
  const Piece &piece = buffer.use.footprint.piece();
  if (!buffer.use.may_join_objects || piece.count > kMostJoinedCopies)
    add(piece);
  else if (piece.count > 1)
    for (Address i = 0; i < piece.count; ++i) add(piece.copy(i));
  else
    for (const Footprint &part : piece.pattern->parts) add(part.shifted(piece.begin).piece());
  return spans;
}

} // namespace

void BufferTree::insert(Buffer &buffer) {
  size_ += 1;
  if (buffer.use.footprint.is_contiguous()) {
    buffer.links = {};
    contiguous_.insert(buffer);
    return;
  }
  buffer.spans = spans_of(buffer);
  for (Span &span : buffer.spans->all) with_gaps_.insert(span);
}

void BufferTree::erase(Buffer &buffer) {
  size_ -= 1;
  if (buffer.use.footprint.is_contiguous()) {
    contiguous_.erase(buffer);
    return;
  }
  for (Span &span : buffer.spans->all) with_gaps_.erase(span);
  delete buffer.spans;
}

bool BufferTree::for_each_over(const Piece &piece, FunctionRef<bool(Buffer &)> visit) {
  const std::uint64_t search = ++searches_;
  const auto visit_span = [&](const Span &span) {
    return span.comb.misses(piece) ||
           std::exchange(span.buffer->spans->latest_search, search) == search ||
           visit(*span.buffer);
  };
  return contiguous_.for_each_over(piece.hull(), visit, kSkipNothing) &&
         with_gaps_.for_each_over(piece.hull(), visit_span, [&](const Span &span) {
           return span.comb_of_subtree.misses(piece);
         });
}

Address BufferTree::clear_up_to(Range range) const {
  const auto narrow = [&](const Buffer &buffer) {
    range.end = buffer.use.footprint.first_byte_in(range);
    return true;
  };
  contiguous_.for_each_over(range, narrow, kSkipNothing);
  with_gaps_.for_each_over(
      range, [&](const Span &span) { return narrow(*span.buffer); }, kSkipNothing);
  return range.end;
}

} // namespace reqsan::core
