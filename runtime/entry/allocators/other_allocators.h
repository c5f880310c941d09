// The releases that do not pass the runtime's free: an allocator's own operator delete and its
// own functions, and a free that the loader finds before the runtime's.
//
// The runtime does not define these names, since that would not put it ahead of a preloaded
// allocator, and would mislead code that tests a weak symbol to see which allocator it has. The
// runtime redirects the process's existing definitions instead.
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

/// Runs once, as the process starts. `free_knows_sizes` describes the runtime's own free.
OtherAllocators watch_other_allocators(bool free_knows_sizes);

} // namespace reqsan::entry
