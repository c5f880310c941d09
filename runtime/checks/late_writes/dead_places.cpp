#include "checks/late_writes/dead_places.h"

#include <algorithm>

namespace reqsan::late_writes {

bool DeadPlaces::update() {
  // Starting afresh takes a step for each buffer, so it waits until a share of them may be gone.
  if ((core::dead_buffers_forgotten - forgotten_) * 4 > buffers_.size()) clear();
  const std::uint64_t added = core::dead_buffers_added;
  if (added == added_) return false;
  added_ = added;

  const std::size_t known_origins = origins_.size();
  const std::size_t known_places = places_.size();
  for (auto &buffer : core::dead_buffers_after(buffers_.empty() ? 0 : buffers_.back()->serial))
    add(*buffers_.emplace_back(std::move(buffer)));
  if (places_.size() != known_places) join_runs();
  return origins_.size() != known_origins;
}

void DeadPlaces::clear() {
  buffers_.clear();
  places_.clear();
  positions_.clear();
  runs_.clear();
  added_ = 0;
  forgotten_ = core::dead_buffers_forgotten;
}

void DeadPlaces::add(const core::ListedBuffer &buffer) {
  const core::Footprint &footprint = buffer.dead.evidence.use.footprint;
  const core::Piece &piece = footprint.piece();
  const Range window = footprint.hull().intersection(buffer.dead.death.object.bytes);
  const Stack *origin = buffer.dead.evidence.posting.origin;
  const auto [position, is_new] =
      positions_.try_emplace({origin, window.begin, window.end, piece.begin, piece.length,
                              piece.count, piece.stride, piece.pattern},
                             places_.size());
  if (is_new) {
    places_.push_back({footprint, window, origin, {}});
    origins_.insert(origin);
    footprint.for_each_run(window, [&](Range run) {
      runs_.push_back(run);
      return true;
    });
  }
  places_[position->second].buffers.push_back(&buffer);
}

void DeadPlaces::join_runs() {
  std::ranges::sort(runs_, {}, &Range::begin);
  std::size_t count = 0;
  for (const Range run : runs_) {
    if (count != 0 && run.begin <= runs_[count - 1].end)
      runs_[count - 1] = runs_[count - 1].joined(run);
    else
      runs_[count++] = run;
  }
  runs_.resize(count);
}

DeadPlaces::Buffers DeadPlaces::take_new_buffers() {
  std::size_t first = buffers_.size();
  while (first != 0 && buffers_[first - 1]->serial > newest_taken_) --first;
  if (first != buffers_.size()) newest_taken_ = buffers_.back()->serial;
  return Buffers(buffers_).subspan(first);
}

DeadPlaces::Buffers DeadPlaces::take_turn(std::size_t most) {
  if (buffers_.size() <= most) return buffers_;
  if (next_turn_ >= buffers_.size()) next_turn_ = 0;
  const Buffers turn =
      Buffers(buffers_).subspan(next_turn_, std::min(most, buffers_.size() - next_turn_));
  next_turn_ += turn.size();
  return turn;
}

} // namespace reqsan::late_writes
