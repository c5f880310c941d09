// The status page is what a rank shows to 'reqsan ps' and 'reqsan stacks'. They find it by name
// among the process's mappings, and read it as a debugger would. So the rank does no work for them,
// the kernel decides who may look, and nothing outlives the process.
#pragma once

#include "common/support/range.h"

namespace reqsan {

inline constexpr const char *kStatusPageName = "reqsan-rank"; // of a memfd

struct ThreadStatus {
  std::int32_t id = 0; // 0 if this place is free
  bool is_programs = false;
  /// This address leads to the name of the thread's MPI call by four pointers, any of which may be
  /// null: ThreadCalls, LibraryCall and CallInfo each begin with a pointer to the next.
  Address calls = 0;
};

struct RankStatusPage {
  static constexpr std::int32_t kLayout = 2;
  static constexpr std::size_t kMostThreads = 1024;

  std::int32_t layout = kLayout;
  std::int32_t pid = 0;
  std::int32_t rank = -1; // -1 where unknown
  std::int32_t rank_count = -1;
  Address runtime = 0; // the start of the runtime's library
  Address threads = 0; // kMostThreads of ThreadStatus
  /// These are kMostThreads pointers, each null or to an int64_t. Those sum to the pending
  /// operations.
  Address indexes = 0;
};

} // namespace reqsan
