// The runtime's own memory. The program's malloc may be corrupt, locked or the caller.
#pragma once

#include <cstddef>

namespace reqsan::memory {

/// Aligned to 16 bytes. Once a thread has released a block, the next of its size costs no lock.
void *allocate(std::size_t size);
void release(void *block, std::size_t size);

/// Zeroed pages straight from the kernel, past anything that hooks mmap.
void *map_pages(std::size_t size);
/// The same, but it returns null where map_pages() would end the process.
void *try_to_map_pages(std::size_t size);
void unmap_pages(void *pages, std::size_t size);

/// Hands the blocks that this thread keeps for itself to the others, because it is about to end.
void release_thread_cache();

} // namespace reqsan::memory
