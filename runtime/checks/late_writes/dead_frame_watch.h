#pragma once

#include "checks/late_writes/dead_places.h"
#include "checks/late_writes/moved_results.h"
#include "checks/late_writes/snapshot.h"
#include "checks/late_writes/watchpoints.h"

namespace reqsan::late_writes {

/// What a watch needs to find out which operations are over.
struct Inquiry {
  const WatchedCall &call;
  const MovedResults *results = nullptr; // those of the call just made, if any
  bool epoch_has_ended = false;
};

/// Watches dead buffers during one stretch of the library's work. It lives on the side stack. While
/// no byte changes, its cost does not depend on the number of buffers.
class DeadFrameWatch {
public:
  /// `snapshot` has just been taken of the places' bytes.
  DeadFrameWatch(DeadPlaces &places, const Snapshot &snapshot, bool others_may_write)
      : places_(&places), snapshot_(&snapshot), others_may_write_(others_may_write) {}
  DeadFrameWatch(const DeadFrameWatch &) = delete;
  DeadFrameWatch &operator=(const DeadFrameWatch &) = delete;
  /// If an exception leaves the call, the frames that it is about to unwind are put back first.
  ~DeadFrameWatch() {
    if (!is_settled_) undo_all();
  }

  /// Watches the first bytes of the oldest places about which that can still tell something.
  void set_watchpoints();

  /// Tells whether a change to a buffer's bytes could have another cause than its own operation.
  [[nodiscard]] bool may_have_doubts() const {
    return others_may_write_ || places_->buffer_count() > 1;
  }

  /// Asks about the operations of `buffers`, and about those that may have written, where it
  /// matters.
  void ask_library(const Inquiry &inquiry, DeadPlaces::Buffers buffers);

  /// Undoes the library's writes, and adds a finding for each, as yet without a stack.
  void settle(std::vector<core::Finding> &findings);

private:
  /// A Suspect is a place that has been written to.
  struct Suspect {
    const Place *place;
    Range hull; // of the bytes that are watched
    Range changes;
    std::span<const Address> writer;
    const core::ListedBuffer *finished; // a buffer whose operation has finished during the watch
    const core::ListedBuffer *pending;
  };

  void undo_all();
  void find_suspects();
  void consider(Place &place);
  bool poll_suspects(const Inquiry &inquiry);
  [[nodiscard]] bool has_doubts() const;
  [[nodiscard]] bool overlaps_a_finished_one(const Suspect &suspect) const;
  [[nodiscard]] bool library_wrote_to(const Suspect &suspect) const;
  [[nodiscard]] const core::ListedBuffer *buffer_to_blame(const Suspect &suspect) const;
  void restore(const Suspect &suspect) const;

  DeadPlaces *places_;
  const Snapshot *snapshot_;
  std::uint64_t forgotten_at_start_ = core::dead_buffers_forgotten;
  std::vector<Suspect> suspects_;
  std::unique_ptr<Watchpoints> watchpoints_;
  bool others_may_write_;
  bool has_looked_ = false; // for suspects, since the library last ran
  bool is_settled_ = false;
};

} // namespace reqsan::late_writes
