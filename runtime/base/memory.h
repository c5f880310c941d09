// The runtime has its own allocator, since the program's may be corrupt, locked or the caller.
#pragma once

#include "base/free_list.h"
#include "base/sanitizer_interface.h"
#include "base/thread_state.h"

#include <algorithm>
#include <bit>
#include <cstddef>

namespace reqsan::memory {

/// Returns zeroed pages straight from the kernel, bypassing anything that hooks mmap.
void *map_pages(std::size_t size);
/// Works like map_pages(), but returns null where that would end the process.
void *try_to_map_pages(std::size_t size);
void unmap_pages(void *pages, std::size_t size);

/// Hands this thread's cached blocks to the other threads. A thread calls it just before it ends.
void release_thread_cache();

namespace detail {

// Sizes go in steps of 32 bytes up to 512, where the records of operations are, and then double.
inline constexpr std::size_t kStep = 32;
inline constexpr std::size_t kSteppedClasses = 16;
inline constexpr std::size_t kLargestStepped = kStep * kSteppedClasses;
inline constexpr std::size_t kLargestPooled = std::size_t{64} << 10;

constexpr std::size_t class_of(std::size_t size) {
  if (size <= kLargestStepped) return (std::max<std::size_t>(size, 1) - 1) / kStep;
  return kSteppedClasses - 1 + std::bit_width((size - 1) / kLargestStepped);
}

constexpr std::size_t size_of_class(std::size_t index) {
  return index < kSteppedClasses ? (index + 1) * kStep
                                 : kLargestStepped << (index + 1 - kSteppedClasses);
}

static_assert(size_of_class(kSizeClasses - 1) == kLargestPooled);

/// Poisons a block past `bytes`, so that ASan sees a misuse. The free-list link stays accessible.
inline void open_only([[maybe_unused]] std::size_t bytes, [[maybe_unused]] void *block,
                      [[maybe_unused]] std::size_t index) {
#ifdef REQSAN_ASAN
  __asan_poison_memory_region(block, size_of_class(index));
  __asan_unpoison_memory_region(block, std::max(bytes, sizeof(FreeItem)));
#endif
}

void refill(std::size_t index);
void shrink(std::size_t index);

} // namespace detail

/// Blocks are 16-byte aligned. Once a thread has released one, the next of its size costs no lock.
inline void *allocate(std::size_t size) {
  if (size > detail::kLargestPooled) [[unlikely]]
    return map_pages(size);
  const std::size_t index = detail::class_of(size);
  LocalFreeList &list = this_thread.free_blocks[index];
  if (list.empty()) [[unlikely]]
    detail::refill(index);
  void *block = list.pop();
  detail::open_only(size, block, index);
  return block;
}

inline void release(void *block, std::size_t size) {
  if (size > detail::kLargestPooled) [[unlikely]] {
    unmap_pages(block, size);
    return;
  }
  const std::size_t index = detail::class_of(size);
  detail::open_only(0, block, index);
  if (!this_thread.free_blocks[index].push(static_cast<FreeItem *>(block))) [[unlikely]]
    detail::shrink(index);
}

} // namespace reqsan::memory
