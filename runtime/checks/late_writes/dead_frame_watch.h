#pragma once

#include "checks/late_writes/moved_results.h"
#include "checks/late_writes/snapshot.h"
#include "checks/late_writes/watchpoints.h"
#include "core/dead_buffers.h"

namespace reqsan::late_writes {

/// Watches dead buffers during one stretch of the library's work. It lives on the side stack.
class DeadFrameWatch {
public:
  /// `rightful` are the bytes that the library is meant to write meanwhile.
  DeadFrameWatch(const std::vector<core::DeadBuffer> &dead,
                 std::span<const core::Footprint> rightful, bool others_may_write);
  DeadFrameWatch(const DeadFrameWatch &) = delete;
  DeadFrameWatch &operator=(const DeadFrameWatch &) = delete;
  /// If an exception leaves the call, the frames that it is about to unwind are put back first.
  ~DeadFrameWatch();

  /// Tells whether a change to a buffer's bytes could have another cause than its own operation.
  [[nodiscard]] bool has_doubts() const;

  /// Finds out which operations are over. `results` are those of the call just made, if any.
  void ask_library(const WatchedCall &call, const MovedResults *results, bool epoch_has_ended);

  /// Undoes the library's writes, and adds a finding for each, as yet without a stack.
  void settle(std::vector<core::Finding> &findings);

private:
  struct Watched {
    const core::DeadBuffer *dead;
    Snapshot snapshot;
    bool shares_bytes = false; // with another watched buffer
    Progress progress = Progress::Pending;
  };

  [[nodiscard]] std::span<const Address> writer_of(const Watched &watched) const;
  [[nodiscard]] bool library_wrote_to(const Watched &watched) const;
  [[nodiscard]] bool is_to_blame(const Watched &watched) const;
  bool poll_all(const WatchedCall &call);

  std::vector<Watched> watched_;
  Watchpoints watchpoints_;
  bool others_may_write_;
};

} // namespace reqsan::late_writes
