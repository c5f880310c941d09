#include "base/memory.h"

#include "base/sanitizer_interface.h"
#include "base/spin_lock.h"
#include "base/thread_state.h"
#include "common/support/output.h"
#include "common/support/range.h"

#include <array>

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace reqsan::memory {
namespace {

constexpr std::size_t kChunkSize = std::size_t{256} << 10;
constexpr std::size_t kHugePageSize = std::size_t{2} << 20;

constinit std::array<SharedFreeList, kSizeClasses> shared_lists;

constinit SpinLock chunk_lock{LockRank::Allocator};
constinit Range chunk;

void *carve(std::size_t size) {
  const std::lock_guard guard(chunk_lock);
  if (chunk.size() < static_cast<Address>(size))
    chunk = Range::of(map_pages(kChunkSize), kChunkSize);
  void *block = pointer_to(chunk.begin);
  chunk.begin += static_cast<Address>(size);
  return block;
}

} // namespace

void detail::refill(std::size_t index) {
  LocalFreeList &list = this_thread.free_blocks[index];
  list.refill(shared_lists[index]);
  if (!list.empty()) return;
  // A thread takes whole cache lines, so that it shares none with another.
  const std::size_t size = size_of_class(index);
  const std::size_t count = size % kCacheLineSize == 0 ? 1 : 2;
  auto *blocks = static_cast<std::byte *>(carve(count * size));
  for (std::size_t i = count; i-- != 0;)
    static_cast<void>(list.push(reinterpret_cast<FreeItem *>(blocks + i * size)));
}

void detail::shrink(std::size_t index) {
  this_thread.free_blocks[index].shrink(shared_lists[index]);
}

void *map_pages(std::size_t size) {
  void *pages = try_to_map_pages(size);
  if (pages == nullptr) fatal("the process is out of address space");
  return pages;
}

void *try_to_map_pages(std::size_t size) {
  void *pages = pointer_to(syscall(SYS_mmap, nullptr, size, long{PROT_READ | PROT_WRITE},
                                   long{MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE}, -1L, 0L));
  if (pages == MAP_FAILED) return nullptr;
  // A huge page would make a sparse table take all of its size.
  if (size >= kHugePageSize) syscall(SYS_madvise, pages, size, long{MADV_NOHUGEPAGE});
  hide_from_race_detector(pages, size);
  return pages;
}

void unmap_pages(void *pages, std::size_t size) { syscall(SYS_munmap, pages, size); }

void release_thread_cache() {
  for (std::size_t index = 0; index < kSizeClasses; ++index)
    this_thread.free_blocks[index].give_all_to(shared_lists[index]);
}

} // namespace reqsan::memory
