// These functions tell which memory the host can read. The stack, the program's data and the main
// heap are trusted until the program protects some. Any other page is probed with a system call. If
// it can be read, that is kept until the program calls mmap, munmap or mprotect on it. glibc's own
// calls go unseen, but the page of a live buffer stays readable through those.
#pragma once

#include "base/address_map.h"
#include "base/atomics.h"
#include "base/thread_state.h"

extern "C" void *__curbrk;

namespace reqsan {

/// Finds the program's data and the main heap. It is called once, as the process starts.
void find_host_memory();

/// Notes that the program is about to give these pages a new protection.
void note_protection(Range pages, int protection);

/// Runs after these pages have been mapped or protected, and before they are unmapped.
void forget_pages(Range pages);

/// From now on pages are probed each time, because the runtime does not see them come and go.
void distrust_probes();

/// This flag is set once an allocation may be readable only in part, as after an mprotect.
inline constinit Relaxed<bool> pages_need_probing{false};

enum class PageKind : std::uint8_t {
  Unknown,
  Unreadable, // when it was last probed
  Readable,
  InArena, // readable, and part of a heap that glibc has made for threads
};

namespace host_memory {
using PageKinds = std::array<Relaxed<PageKind>, kGigabyte / kPageSize>;
inline constinit AddressMap<PageKinds> page_kinds;
inline constinit Range program_data;
inline constinit Address heap_begin = INTPTR_MAX;
// Each of these is INTPTR_MAX while that memory is not trusted.
inline constinit Relaxed<Address> trusted_data_begin{INTPTR_MAX};
inline constinit Relaxed<Address> trusted_heap_begin{INTPTR_MAX};

PageKind probe(Address byte);
} // namespace host_memory

inline Range main_heap() {
  return {host_memory::heap_begin,
          address_of(std::atomic_ref(__curbrk).load(std::memory_order_relaxed))};
}

/// The result is empty once the program has closed a part of its data or its main heap.
inline Range trusted_main_heap() { return {host_memory::trusted_heap_begin, main_heap().end}; }

inline bool is_program_data(Address byte) { return host_memory::program_data.contains(byte); }

/// Returns whether the host is sure to be able to read these bytes as long as their object lives.
inline bool stays_readable(Range bytes) {
  return this_thread.stack.contains(bytes) || trusted_main_heap().contains(bytes) ||
         Range{host_memory::trusted_data_begin, host_memory::program_data.end}.contains(bytes);
}

inline PageKind kind_of_page_at(Address byte) {
  using namespace host_memory;
  const PageKinds *kinds = page_kinds.find(byte);
  const PageKind kind = kinds != nullptr
                            ? PageKind((*kinds)[decltype(page_kinds)::unit_of<kPageSize>(byte)])
                            : PageKind::Unknown;
  return kind >= PageKind::Readable ? kind : probe(byte);
}

/// Returns whether the host can read this byte now, which it cannot in a device's memory.
inline bool can_read(Address byte) { return kind_of_page_at(byte) != PageKind::Unreadable; }

inline bool has_readable_ends(Range bytes) {
  return can_read(bytes.begin) &&
         ((bytes.begin ^ (bytes.end - 1)) < kPageSize || can_read(bytes.end - 1));
}

/// Returns whether all of these bytes have pages, readable or not. It may make a system call.
bool is_mapped(Range bytes);

} // namespace reqsan
