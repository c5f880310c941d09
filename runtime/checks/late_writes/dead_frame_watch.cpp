#include "checks/late_writes/dead_frame_watch.h"

#include "platform/threads/concurrency.h"

#include <algorithm>

#include <unistd.h>

namespace reqsan::late_writes {
namespace {

using core::ListedBuffer;

// A message whose first bytes have come is usually whole after this long.
constexpr int kPollsForTheRest = 20;
constexpr unsigned kMicrosecondsBetweenPolls = 50;

// Once one operation of a place is known to have finished, this many more are asked about.
constexpr std::size_t kPollsPastAFinishedOne = 16;

bool is_reported(const Place &place) {
  return core::is_claimed(place.origin, core::Kind::DeadFrameWrite);
}

std::span<const ListedBuffer *const> buffers_in_use(const Place &place) {
  return std::span(place.buffers).subspan(place.first_in_use);
}

Progress progress_of(const core::DeadBuffer &dead, const Inquiry &inquiry) {
  if (dead.handle == 0) return inquiry.epoch_has_ended ? Progress::Finished : Progress::Pending;
  if (inquiry.results != nullptr && inquiry.results->has_freed(dead.handle))
    return Progress::Finished;
  return inquiry.call.progress_of(dead.handle);
}

/// Returns whether the buffer's operation turns out to be over, in which case it is forgotten.
bool poll(const ListedBuffer &buffer, const Inquiry &inquiry) {
  if (!buffer.is_listed()) return false;
  const Progress progress = progress_of(buffer.dead, inquiry);
  if (progress == Progress::Pending) return false;
  core::forget_dead_buffers(buffer.dead.operation, progress == Progress::Cancelled);
  return true;
}

} // namespace

void DeadFrameWatch::undo_all() {
  if (others_may_write_) return;
  watchpoints_.reset();
  find_suspects();
  for (const Suspect &suspect : suspects_) restore(suspect);
}

void DeadFrameWatch::set_watchpoints() {
  watchpoints_ = std::make_unique<Watchpoints>();
  for (const Place &place : places_->places()) {
    if ((is_reported(place) && !others_may_write_) ||
        std::ranges::none_of(buffers_in_use(place), &ListedBuffer::is_listed))
      continue;
    const Range hull = snapshot_->hull_of(place.footprint, place.window);
    if (!hull.empty() && !watchpoints_->watch(hull.begin)) return;
  }
}

void DeadFrameWatch::find_suspects() {
  suspects_.clear();
  has_looked_ = true;
  Range written = snapshot_->changes();
  if (watchpoints_ != nullptr) written = written.joined(watchpoints_->hits());
  if (written.empty()) return;
  for (Place &place : places_->places())
    if (place.window.overlaps(written)) consider(place);
}

void DeadFrameWatch::consider(Place &place) {
  const auto was_listed_at_start = [&](const ListedBuffer *buffer) {
    return buffer->forgotten_at > forgotten_at_start_;
  };
  place.first_in_use += std::ranges::find_if(buffers_in_use(place), was_listed_at_start) -
                        buffers_in_use(place).begin();
  const std::span<const ListedBuffer *const> buffers = buffers_in_use(place);
  if (buffers.empty()) return;

  const Range hull = snapshot_->hull_of(place.footprint, place.window);
  const Range changes = snapshot_->changes_in(place.footprint, place.window);
  std::span<const Address> writer;
  if (watchpoints_ != nullptr && !hull.empty()) writer = watchpoints_->writer_of(hull.begin);
  if (changes.empty() && writer.empty()) return;

  const auto first_that = [&](auto holds) {
    const auto found = std::ranges::find_if(buffers, holds);
    return found != buffers.end() ? *found : nullptr;
  };
  const auto has_just_finished = [&](const ListedBuffer *buffer) {
    return !buffer->is_listed() && was_listed_at_start(buffer) && !buffer->was_cancelled;
  };
  const bool any_forgotten = core::dead_buffers_forgotten != forgotten_at_start_;
  suspects_.push_back({.place = &place,
                       .hull = hull,
                       .changes = changes,
                       .writer = writer,
                       .finished = any_forgotten ? first_that(has_just_finished) : nullptr,
                       .pending = first_that(&ListedBuffer::is_listed)});
}

/// Tells whether it is open who has written, and matters: for the undoing, or for a new report.
bool DeadFrameWatch::has_doubts() const {
  if (suspects_.empty()) return false;
  if (others_may_write_) return true;
  return may_have_doubts() && !std::ranges::all_of(suspects_, [](const Suspect &one) {
           return is_reported(*one.place);
         });
}

bool DeadFrameWatch::poll_suspects(const Inquiry &inquiry) {
  bool any_news = false;
  for (const Suspect &suspect : suspects_) {
    bool one_has_finished = suspect.finished != nullptr;
    std::size_t polls_left = kPollsPastAFinishedOne;
    for (const ListedBuffer *buffer : buffers_in_use(*suspect.place)) {
      if (!buffer->is_listed()) continue;
      if (one_has_finished && polls_left-- == 0) break;
      if (!poll(*buffer, inquiry)) continue;
      any_news = true;
      one_has_finished = one_has_finished || !buffer->was_cancelled;
    }
  }
  return any_news;
}

void DeadFrameWatch::ask_library(const Inquiry &inquiry, DeadPlaces::Buffers buffers) {
  // Asking about one may finish another.
  for (bool any_news = true; any_news;) {
    any_news = false;
    for (const auto &buffer : buffers) any_news = poll(*buffer, inquiry) || any_news;
  }
  const auto is_half_written = [&](const Suspect &suspect) {
    return suspect.pending != nullptr && !suspect.changes.empty() &&
           !overlaps_a_finished_one(suspect);
  };
  find_suspects();
  for (int polls = 1; has_doubts();) {
    const bool any_news = poll_suspects(inquiry);
    find_suspects();
    if (any_news) continue;
    if (!others_may_write_ || std::ranges::none_of(suspects_, is_half_written) ||
        polls++ == kPollsForTheRest)
      break;
    usleep(kMicrosecondsBetweenPolls);
  }
}

/// The suspect itself counts too.
bool DeadFrameWatch::overlaps_a_finished_one(const Suspect &suspect) const {
  return suspect.finished != nullptr || std::ranges::any_of(suspects_, [&](const Suspect &other) {
           return other.finished != nullptr && other.hull.overlaps(suspect.hull);
         });
}

bool DeadFrameWatch::library_wrote_to(const Suspect &suspect) const {
  return !others_may_write_ || suspect.finished != nullptr ||
         (!suspect.writer.empty() && !callbacks_exist);
}

/// Among overlapping dead buffers, those that have just finished are blamed, or else the first.
const ListedBuffer *DeadFrameWatch::buffer_to_blame(const Suspect &suspect) const {
  if (overlaps_a_finished_one(suspect)) return suspect.finished;
  const bool is_first = std::none_of(suspects_.data(), &suspect, [&](const Suspect &other) {
    return other.pending != nullptr && !other.changes.empty() && other.hull.overlaps(suspect.hull);
  });
  return is_first ? suspect.pending : nullptr;
}

void DeadFrameWatch::restore(const Suspect &suspect) const {
  snapshot_->restore(suspect.place->footprint, suspect.place->window);
}

void DeadFrameWatch::settle(std::vector<core::Finding> &findings) {
  if (watchpoints_ != nullptr) watchpoints_->stop();
  if (!has_looked_) find_suspects();
  is_settled_ = true;
  for (const Suspect &suspect : suspects_) {
    if (!library_wrote_to(suspect)) continue;
    restore(suspect);
    const ListedBuffer *blamed = is_reported(*suspect.place) ? nullptr : buffer_to_blame(suspect);
    if (blamed == nullptr || !core::claim(suspect.place->origin, core::Kind::DeadFrameWrite))
      continue;
    const Address first = suspect.hull.begin;
    findings.push_back(
        {.kind = core::Kind::DeadFrameWrite,
         .object = blamed->dead.death.object,
         .death = blamed->dead.death,
         .operations = {blamed->dead.evidence},
         .write = {.bytes = suspect.changes.empty() ? Range{first, first + 1} : suspect.changes,
                   .writer = {suspect.writer.begin(), suspect.writer.end()}}});
  }
}

} // namespace reqsan::late_writes
