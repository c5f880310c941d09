// Which memory the host can read. Probing costs a system call, so the stack, the program's own
// data, the main heap and large blocks are trusted, until the program closes a part of them.
#pragma once

#include "common/support/range.h"

#include <atomic>

namespace reqsan {

/// This is called once, as the process starts.
void find_host_memory();

/// The program is about to give these pages a new protection.
void note_protection(Range pages, int protection);

/// Whether the host is sure to be able to read these bytes for as long as their object lives.
bool stays_readable(Range bytes);
/// Whether it can read this byte now. It cannot read a device's memory. That may take a system
/// call.
bool can_read(Address byte);
/// Whether all of these bytes have pages, be they readable or not. That may take a system call.
bool is_mapped(Range bytes);

/// The program has closed some pages, so one allocation may be readable only in part.
inline constinit std::atomic<bool> pages_were_closed{false};

} // namespace reqsan
