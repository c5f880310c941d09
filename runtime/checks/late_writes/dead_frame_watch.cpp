#include "checks/late_writes/dead_frame_watch.h"

#include "platform/threads/concurrency.h"

#include <algorithm>

#include <unistd.h>

namespace reqsan::late_writes {
namespace {

// A message whose first bytes have come is usually whole after this long.
constexpr int kPollsForTheRest = 20;
constexpr unsigned kMicrosecondsBetweenPolls = 50;

} // namespace

DeadFrameWatch::DeadFrameWatch(const std::vector<core::DeadBuffer> &dead,
                               std::span<const core::Footprint> rightful, bool others_may_write)
    : others_may_write_(others_may_write) {
  for (const core::DeadBuffer &buffer : dead) {
    Snapshot snapshot(buffer.evidence.use.footprint, buffer.watched, rightful);
    if (!snapshot.empty()) watched_.push_back({&buffer, std::move(snapshot)});
  }
  for (Watched &watched : watched_) {
    watched.shares_bytes = std::ranges::any_of(watched_, [&](const Watched &other) {
      return &other != &watched && other.snapshot.hull().overlaps(watched.snapshot.hull());
    });
    watchpoints_.watch(watched.snapshot.hull().begin);
  }
}

DeadFrameWatch::~DeadFrameWatch() {
  watchpoints_.stop();
  if (!others_may_write_)
    for (const Watched &watched : watched_) watched.snapshot.restore();
}

bool DeadFrameWatch::has_doubts() const {
  return others_may_write_ || std::ranges::any_of(watched_, &Watched::shares_bytes);
}

bool DeadFrameWatch::poll_all(const WatchedCall &call) {
  bool any_news = false;
  for (Watched &watched : watched_) {
    if (watched.progress != Progress::Pending || watched.dead->handle == 0) continue;
    watched.progress = core::has_dead_buffers(watched.dead->operation)
                           ? call.progress_of(watched.dead->handle)
                           : Progress::Finished;
    any_news = any_news || watched.progress != Progress::Pending;
  }
  return any_news;
}

void DeadFrameWatch::ask_library(const WatchedCall &call, const MovedResults *results,
                                 bool epoch_has_ended) {
  for (Watched &watched : watched_) {
    const core::Word handle = watched.dead->handle;
    if (handle == 0 ? epoch_has_ended : results != nullptr && results->has_freed(handle))
      watched.progress = Progress::Finished;
  }
  const auto is_half_written = [](const Watched &watched) {
    return watched.progress == Progress::Pending && !watched.shares_bytes &&
           !watched.snapshot.changes().empty();
  };
  for (int polls = 0; polls < kPollsForTheRest; ++polls) {
    // Asking about one may finish another.
    while (poll_all(call)) continue;
    if (!others_may_write_ || std::ranges::none_of(watched_, is_half_written)) break;
    if (polls + 1 < kPollsForTheRest) usleep(kMicrosecondsBetweenPolls);
  }
}

std::span<const Address> DeadFrameWatch::writer_of(const Watched &watched) const {
  return watchpoints_.writer_of(watched.snapshot.hull().begin);
}

/// The caller has already seen that the buffer's bytes were written.
bool DeadFrameWatch::library_wrote_to(const Watched &watched) const {
  return !others_may_write_ || watched.progress == Progress::Finished ||
         (!writer_of(watched).empty() && !callbacks_exist);
}

/// Among overlapping dead buffers, those that have just finished are blamed, or else the first.
bool DeadFrameWatch::is_to_blame(const Watched &watched) const {
  if (watched.progress != Progress::Pending) return watched.progress == Progress::Finished;
  return std::ranges::none_of(watched_, [&](const Watched &other) {
    return other.snapshot.hull().overlaps(watched.snapshot.hull()) &&
           (other.progress == Progress::Finished ||
            (&other < &watched && other.progress == Progress::Pending &&
             !other.snapshot.changes().empty()));
  });
}

void DeadFrameWatch::settle(std::vector<core::Finding> &findings) {
  watchpoints_.stop();
  std::vector<const Snapshot *> to_restore;
  for (const Watched &watched : watched_) {
    const core::DeadBuffer &dead = *watched.dead;
    if (watched.progress != Progress::Pending) core::forget_dead_buffers(dead.operation);
    const std::span<const Address> writer = writer_of(watched);
    const Range changes = watched.snapshot.changes();
    if ((changes.empty() && writer.empty()) || !library_wrote_to(watched)) continue;
    to_restore.push_back(&watched.snapshot);
    if (!is_to_blame(watched) ||
        !core::claim(dead.evidence.posting.origin, core::Kind::DeadFrameWrite))
      continue;
    const Address first = watched.snapshot.hull().begin;
    findings.push_back({.kind = core::Kind::DeadFrameWrite,
                        .object = dead.death.object,
                        .death = dead.death,
                        .operations = {dead.evidence},
                        .write = {.bytes = changes.empty() ? Range{first, first + 1} : changes,
                                  .writer = {writer.begin(), writer.end()}}});
  }
  for (const Snapshot *snapshot : to_restore) snapshot->restore();
  watched_.clear();
}

} // namespace reqsan::late_writes
