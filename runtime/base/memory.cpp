#include "base/memory.h"

#include "base/sanitizer_interface.h"
#include "base/spin_lock.h"
#include "base/thread_state.h"
#include "common/support/output.h"
#include "common/support/range.h"

#include <algorithm>
#include <array>
#include <bit>

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace reqsan::memory {
namespace {

// Sizes go in steps of 64 bytes up to 512, where the records of operations are, and then double.
constexpr std::size_t kStep = 64;
constexpr std::size_t kSteppedClasses = 8;
constexpr std::size_t kLargestStepped = kStep * kSteppedClasses;
constexpr std::size_t kLargestPooled = std::size_t{64} << 10;
constexpr std::size_t kChunkSize = std::size_t{256} << 10;

constexpr std::size_t class_of(std::size_t size) {
  if (size <= kLargestStepped) return (std::max<std::size_t>(size, 1) - 1) / kStep;
  return kSteppedClasses - 1 + std::bit_width((size - 1) / kLargestStepped);
}

constexpr std::size_t size_of_class(std::size_t index) {
  return index < kSteppedClasses ? (index + 1) * kStep
                                 : kLargestStepped << (index + 1 - kSteppedClasses);
}

static_assert(size_of_class(kSizeClasses - 1) == kLargestPooled);

constinit std::array<SharedFreeList, kSizeClasses> shared_lists;

constinit SpinLock chunk_lock{LockRank::Allocator};
constinit Range chunk;

[[gnu::noinline]] void *carve(std::size_t size) {
  const std::lock_guard guard(chunk_lock);
  if (chunk.size() < static_cast<Address>(size))
    chunk = Range::of(map_pages(kChunkSize), kChunkSize);
  void *block = pointer_to(chunk.begin);
  chunk.begin += static_cast<Address>(size);
  return block;
}

#ifdef REQSAN_ASAN
constexpr bool kIsBuiltWithAsan = true;
#else
constexpr bool kIsBuiltWithAsan = false;
#endif

/// Poisons a block past `bytes`, so that ASan sees a misuse. The free-list link stays accessible.
void open_only(std::size_t bytes, void *block, std::size_t index) {
  if constexpr (kIsBuiltWithAsan) {
    __asan_poison_memory_region(block, size_of_class(index));
    __asan_unpoison_memory_region(block, std::max(bytes, sizeof(FreeItem)));
  }
}

} // namespace

void *allocate(std::size_t size) {
  if (size > kLargestPooled) [[unlikely]]
    return map_pages(size);
  const std::size_t index = class_of(size);
  void *block = this_thread.free_blocks[index].pop(shared_lists[index]);
  if (block == nullptr) block = carve(size_of_class(index));
  open_only(size, block, index);
  return block;
}

void release(void *block, std::size_t size) {
  if (size > kLargestPooled) [[unlikely]] {
    unmap_pages(block, size);
    return;
  }
  const std::size_t index = class_of(size);
  open_only(0, block, index);
  this_thread.free_blocks[index].push(static_cast<FreeItem *>(block), shared_lists[index]);
}

[[gnu::noinline]] void *map_pages(std::size_t size) {
  void *pages = try_to_map_pages(size);
  if (pages == nullptr) fatal("the process is out of address space");
  return pages;
}

void *try_to_map_pages(std::size_t size) {
  void *pages = pointer_to(syscall(SYS_mmap, nullptr, size, long{PROT_READ | PROT_WRITE},
                                   long{MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE}, -1L, 0L));
  if (pages == MAP_FAILED) return nullptr;
  hide_from_race_detector(pages, size);
  return pages;
}

[[gnu::noinline]] void unmap_pages(void *pages, std::size_t size) {
  syscall(SYS_munmap, pages, size);
}

void release_thread_cache() {
  for (std::size_t index = 0; index < kSizeClasses; ++index)
    this_thread.free_blocks[index].shrink_to(0, shared_lists[index]);
}

} // namespace reqsan::memory
