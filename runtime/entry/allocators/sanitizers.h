// A sanitizer that owns the heap defines free ahead of the runtime, and never passes a call on. The
// deaths of its blocks come through its hooks instead.
#pragma once

namespace reqsan::entry {

/// Runs once, as the process starts. Returns false if the sanitizer has no hook to spare.
bool watch_sanitizers_heap();

} // namespace reqsan::entry
