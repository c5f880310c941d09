// The runtime has its own allocator, since the program's may be corrupt, locked or the caller.
#pragma once

#include <cstddef>

namespace reqsan::memory {

/// Blocks are 16-byte aligned. Once a thread has released one, the next of its size costs no lock.
void *allocate(std::size_t size);
void release(void *block, std::size_t size);

/// Returns zeroed pages straight from the kernel, bypassing anything that hooks mmap.
void *map_pages(std::size_t size);
/// Works like map_pages(), but returns null where that would end the process.
void *try_to_map_pages(std::size_t size);
void unmap_pages(void *pages, std::size_t size);

/// Hands this thread's cached blocks to the other threads. A thread calls it just before it ends.
void release_thread_cache();

} // namespace reqsan::memory
