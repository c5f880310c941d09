#include "core/overlaps.h"

#include "base/check.h"
#include "core/index/buffer_index.h"

#include <algorithm>

namespace reqsan::core {
namespace {

/// Returns the first operation in flight that these bytes conflict with. `take(Operation &)` is
/// called on that operation under the index's lock.
template <typename Take>
std::optional<Evidence> find_conflict(const Footprint &bytes, bool writes, const Operation *own,
                                      Kind kind, Take take) {
  std::vector<const Operation *> asked;
  for (const Operation *confirmed = nullptr;;) {
    std::optional<Evidence> found;
    const Operation *in_doubt = nullptr;
    buffer_index.for_each_over(
        bytes.piece(), writes ? kReading | kWriting : kWriting, [&](const Buffer &buffer) {
          Operation &other = buffer.operation();
          if (&other == own || !intersect_often(buffer.use.footprint.piece(), bytes.piece()))
            return true;
          if (!other.abandoned || &other == confirmed)
            take(other);
          else if (std::ranges::find(asked, &other) == asked.end() &&
                   !is_claimed(other.posting.origin, kind))
            in_doubt = &other;
          else
            return true;
          found.emplace(buffer);
          return false;
        });
    if (in_doubt == nullptr || !found) return found;
    asked.push_back(in_doubt);
    if (found->posting.call->library->confirm_pending(in_doubt)) confirmed = in_doubt;
  }
}

} // namespace

[[gnu::noinline]] void judge_overlap(const Buffer &buffer) {
  CHECK(buffer.operation().posting.origin != nullptr);
  Operation &operation = buffer.operation();
  if (operation.reported) return;
  // A blocking send may overlap the receive for its reply, which cannot come earlier. Established
  // libraries rely on that.
  const auto is_tolerated = [&](const Provenance &other) {
    return operation.posting.call->is_blocking_send && !buffer.use.writes && other.call->is_receive;
  };
  bool is_echo = false;
  std::optional<Evidence> other = find_conflict(buffer.use.footprint, buffer.use.writes, &operation,
                                                Kind::BufferOverlap, [&](Operation &found) {
                                                  is_echo = found.reported;
                                                  if (!is_tolerated(found.posting))
                                                    found.reported = operation.reported = true;
                                                });
  if (!other || is_echo) return;
  const Kind kind = is_tolerated(other->posting) ? Kind::ToleratedOverlap : Kind::BufferOverlap;
  if (!claim(operation.posting.origin, kind)) return;
  const Object &object = buffer.use.object.info != nullptr ? buffer.use.object : other->use.object;
  raise({.kind = kind,
         .stack = operation.posting.origin,
         .object = object,
         .operations = {Evidence(buffer), *other}});
}

void judge_access(const Footprint &bytes, bool writes, LazyStack stack) {
  bool is_echo = false;
  const std::optional<Evidence> other =
      find_conflict(bytes, writes, nullptr, Kind::BufferInFlight,
                    [&](Operation &found) { is_echo = found.reported.exchange(true); });
  if (other && (other->use.frame_record & kIgnoredFrame) != 0) return;
  if (!other || is_echo || !claim(other->posting.origin, Kind::BufferInFlight)) return;
  raise({.kind = Kind::BufferInFlight,
         .stack = stack.get(),
         .object = other->use.object,
         .operations = {*other},
         .touch = writes ? Touch::Write : Touch::Read});
}

} // namespace reqsan::core
