// The releases that do not pass the runtime's free: an allocator's own operator delete and its
// own functions, and a free that the loader finds before the runtime's.
//
// The runtime does not define these names, since that would not put it ahead of a preloaded
// allocator, and would mislead code that tests a weak symbol to see which allocator it has. The
// runtime redirects the process's existing definitions instead.
#pragma once

namespace reqsan::entry {

/// Runs once, as the process starts, and gives notes on the releases that go unseen all the same.
/// `free_knows_sizes` describes the runtime's own free. Returns false if the program's malloc is
/// not the runtime's, so that the runtime may see no allocation.
bool watch_other_allocators(bool free_knows_sizes);

} // namespace reqsan::entry
