// These functions tell which memory the host can read. Probing costs a system call, so the stack,
// the program's data, the main heap and large blocks are trusted until the program protects some.
#pragma once

#include "common/support/range.h"

#include <atomic>

namespace reqsan {

/// Finds the program's data and the main heap. It is called once, as the process starts.
void find_host_memory();

/// Notes that the program is about to give these pages a new protection.
void note_protection(Range pages, int protection);

/// Returns whether the host is sure to be able to read these bytes as long as their object lives.
bool stays_readable(Range bytes);
/// Returns whether the host can read this byte now, which it cannot in a device's memory. The
/// answer may take a system call.
bool can_read(Address byte);
/// Returns whether all of these bytes have pages, readable or not. It may make a system call.
bool is_mapped(Range bytes);

/// This flag is set once an allocation may be readable only in part, as after an mprotect.
inline constinit std::atomic<bool> pages_need_probing{false};

} // namespace reqsan
