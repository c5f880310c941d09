// The releases that do not pass the runtime's free: an allocator's own operator delete and its
// own functions, and a free that the loader finds before the runtime's.
//
// The runtime does not define these names. That would not put it ahead of a preloaded allocator,
// and would mislead code that tests a weak symbol to see which allocator it has. It redirects the
// definitions that the process has.
#pragma once

#include <string>
#include <vector>

namespace reqsan::entry {

struct OtherAllocators {
  /// The program's malloc is not the runtime's, so the runtime may see no allocation.
  bool hide_malloc = false;
  /// Notes for the user, on the releases that go unseen all the same.
  std::vector<std::string> blind_spots;
};

/// Once, as the process starts. `free_knows_sizes` is said of the runtime's own free.
OtherAllocators watch_other_allocators(bool free_knows_sizes);

} // namespace reqsan::entry
