// The C library's allocation functions. The C++ library's forms of delete end in this free.
#include "entry/allocators/malloc.h"

#include "base/sanitizer_interface.h"
#include "common/job/options.h"
#include "common/support/keep_errno.h"
#include "core/bounds.h"
#include "core/heap/heap_blocks.h"
#include "core/heap/heap_deaths.h"
#include "core/lifetimes.h"
#include "entry/allocators/other_allocators.h"
#include "entry/allocators/sanitizers.h"
#include "platform/loader/modules.h"
#include "platform/loader/next_symbol.h"
#include "platform/memory/large_blocks.h"
#include "platform/unwind/stack_depot.h"
#include "report/reporter.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <malloc.h>

namespace reqsan::entry {
namespace {

using core::Cause;

constinit decltype(&malloc_usable_size) usable_size = nullptr;
constinit bool is_glibcs_heap = false;
constinit std::atomic<void *> free_function{nullptr};
constinit std::atomic<void *> malloc_function{nullptr};

/// Serves an allocator that tells no sizes. A buffer that starts its block is still seen to die.
std::size_t first_byte_alone(void * /*block*/) noexcept { return 1; }

bool knows_sizes() { return usable_size != first_byte_alone; }

void next_free(void *block) {
  reinterpret_cast<decltype(&free)>(find_next("free", free_function))(block);
}

void *next_malloc(std::size_t size) {
  // dlsym frees the text of an earlier error, so free must be known before there can be one.
  if (malloc_function.load(std::memory_order_relaxed) == nullptr) [[unlikely]]
    find_next("free", free_function);
  return reinterpret_cast<decltype(&malloc)>(find_next("malloc", malloc_function))(size);
}

void *tracked(void *block, std::size_t size) {
  if (size >= kLargeBlockSize && is_glibcs_heap && block != nullptr) [[unlikely]]
    note_large_block(Range::of(block, size));
  if (core::tracks_every_block() && block != nullptr) [[unlikely]]
    core::add_heap_block(Range::of(block, size));
  if (block != nullptr) core::note_possible_reuse(Range::of(block, size));
  return block;
}

[[gnu::noinline]] void *tracking_malloc(std::size_t size) noexcept {
  return tracked(next_malloc(size), size);
}

/// This pointer becomes the allocator's own malloc once it is known that blocks are not tracked.
constinit std::atomic<void *(*)(std::size_t) noexcept> malloc_in_use{tracking_malloc};

/// This pointer is null if blocks are tracked, or if only a call can tell the allocator's sizes.
constinit std::atomic<void (*)(void *) noexcept> glibcs_free{nullptr};

/// Returns at least the block's size, which glibc keeps in the word before it, with three flags.
[[gnu::always_inline]] inline std::size_t size_in_glibc(void *block) {
  return (static_cast<const std::size_t *>(block)[-1] & ~std::size_t{7}) - sizeof(std::size_t);
}

/// glibc gives a large block a mapping of its own, which anybody may get after its release.
core::Reuse reuse_of(void *block) {
  constexpr std::size_t kIsMappedFlag = 2;
  if (!core::allocations_are_seen) return core::Reuse::Unseen;
  return (static_cast<const std::size_t *>(block)[-1] & kIsMappedFlag) != 0
             ? core::Reuse::ByMapping
             : core::Reuse::ByAllocator;
}

[[gnu::always_inline]] inline std::size_t size_or_more(void *block) {
  return is_glibcs_heap ? size_in_glibc(block) : usable_size(block);
}

[[gnu::always_inline]] inline bool may_have_pending_buffer(void *block) {
  return core::buffer_index.may_contain_off_stack() && block != nullptr && usable_size != nullptr &&
         core::buffer_index.may_contain(
             Range::of(block, std::max<std::size_t>(size_or_more(block), 1)));
}

/// Returns the block as an object if it has a pending buffer, and otherwise an empty object.
core::Object block_with_buffer(void *block, Range known) {
  if (!may_have_pending_buffer(block) || !core::may_judge_release()) return {};
  const core::Object object =
      known.empty() ? core::Object{Range::of(block, usable_size(block)),
                                   knows_sizes() ? &core::kHeapSpace : &core::kHeapStart}
                    : core::Object{known, &core::kHeapBlock};
  return core::has_pending_buffer(object.bytes) ? object : core::Object{};
}

[[gnu::always_inline]] inline bool is_large(void *block) {
  return is_glibcs_heap && block != nullptr && size_or_more(block) >= kLargeBlockSize;
}

Range untrack(void *block) {
  if (is_large(block)) forget_large_block(address_of(block));
  if (is_glibcs_heap && block != nullptr &&
      core::may_be_reused(Range::of(block, size_in_glibc(block))))
    core::note_release(address_of(block));
  return core::tracks_every_block() && block != nullptr ? core::take_heap_block(address_of(block))
                                                        : Range{};
}

/// The block is really freed when the last operation on it has ended.
void judge_and_free(const core::Object &object, Cause cause, const Stack *stack) {
  const KeepErrno keep_errno;
  void *block = pointer_to(object.bytes.begin);
  core::judge_release({.object = object,
                       .cause = cause,
                       .stack = stack,
                       .hold = {block, next_free},
                       .reuse = reuse_of(block)});
}

/// A block that has room stays in place, so inactive requests on what is left of it stay valid.
bool keeps_its_place(const core::Object &object, std::size_t size) {
  return is_glibcs_heap && size != 0 && size <= size_in_glibc(pointer_to(object.bytes.begin)) &&
         !core::is_in_use(object.bytes);
}

[[gnu::noinline]] void free_carefully(void *block) {
  const core::Object object = block_with_buffer(block, untrack(block));
  if (object.bytes.empty())
    next_free(block);
  else
    judge_and_free(object, Cause::Free, capture_stack(REQSAN_CALLER));
}

void *reallocate(void *block, std::size_t size, const void *frame) {
  const Range known = untrack(block);
  core::Object object = block_with_buffer(block, known);
  if (!object.bytes.empty() && keeps_its_place(object, size))
    core::judge_release({.object = std::exchange(object, {}),
                         .cause = Cause::Realloc,
                         .stack = capture_stack_above(frame),
                         .reuse = reuse_of(block)});
  const bool can_move = !object.bytes.empty() && knows_sizes();
  void *result = nullptr;
  if (!can_move)
    result = REQSAN_NEXT(realloc)(block, size);
  else if (size != 0)
    result = next_malloc(size);
  if (result == nullptr && size != 0) {
    tracked(block, known.size());
    if (is_glibcs_heap && block != nullptr)
      core::note_possible_reuse(Range::of(block, size_in_glibc(block)));
    return nullptr;
  }
  if (can_move) {
    // The block always moves, so that the verdict does not depend on the allocator's choice.
    if (size != 0) std::memcpy(result, block, std::min(size, usable_size(block)));
    judge_and_free(object, Cause::Realloc, capture_stack_above(frame));
  } else if (!object.bytes.empty()) {
    core::judge_release(
        {.object = object, .cause = Cause::Realloc, .stack = capture_stack_above(frame)});
  }
  return tracked(result, size);
}

void watch_allocators() {
  const std::optional<Module> allocator = module_at(address_of(find_next("free", free_function)));
  const auto function = REQSAN_NEXT(malloc_usable_size);
  const bool has_own = allocator && allocator->extent.contains(reinterpret_cast<Address>(function));
  usable_size = has_own ? function : first_byte_alone;
  is_glibcs_heap = c_library_extent().contains(reinterpret_cast<Address>(usable_size));
  if (is_glibcs_heap && !options.heap_bounds)
    glibcs_free = reinterpret_cast<decltype(&free)>(find_next("free", free_function));

  const OtherAllocators others = watch_other_allocators(knows_sizes());
  core::allocations_are_seen = is_glibcs_heap && !others.hide_malloc;
  core::heap_blocks_lie_apart = is_glibcs_heap;
  std::ranges::for_each(others.blind_spots, report::say);
  if (!knows_sizes())
    report::say(
        "the program's allocator has no malloc_usable_size, so free is checked only against the "
        "buffers that start their blocks.");
  if (others.hide_malloc && options.heap_bounds)
    report::say("another malloc comes before ReqSan's, so heap_bounds=1 may not know the program's "
                "blocks.");
}

} // namespace

void watch_heap() {
  find_next("free", free_function);

  malloc_in_use = options.heap_bounds
                      ? tracking_malloc
                      : reinterpret_cast<decltype(&malloc)>(find_next("malloc", malloc_function));
  // A sanitizer's hooks see every release, and so the functions here judge none.
  if (!sanitizer_owns_heap())
    watch_allocators();
  else if (!watch_sanitizers_heap())
    report::say("the sanitizer has no allocator hook to spare, so frees go unchecked.");
}

} // namespace reqsan::entry

void reqsan::core::report_every_allocation() {
  entry::malloc_in_use = entry::tracking_malloc;
  entry::glibcs_free = nullptr;
}

using reqsan::entry::tracked;

REQSAN_EXPORT void free(void *block) noexcept {
  using namespace reqsan;
  auto *next = entry::glibcs_free.load(std::memory_order_relaxed);
  if (next != nullptr && block != nullptr) [[likely]] {
    const std::size_t size = entry::size_in_glibc(block);
    if (size <= core::StartFilter::kNearSize &&
        !core::buffer_index.may_contain_near(address_of(block))) [[likely]] {
      next(block);
      return;
    }
    if (size < kLargeBlockSize && (!core::buffer_index.may_contain_off_stack() ||
                                   !core::buffer_index.may_contain_small(Range::of(block, size))))
        [[likely]] {
      next(block);
      return;
    }
  }
  entry::free_carefully(block);
}

// The empty asm statements forbid tail calls, since the callee reads the entry point's frame.

REQSAN_EXPORT void *realloc(void *block, std::size_t size) noexcept {
  void *result = reqsan::entry::reallocate(block, size, __builtin_frame_address(0));
  asm volatile("");
  return result;
}

REQSAN_EXPORT void *malloc(std::size_t size) noexcept {
  if (size >= reqsan::kLargeBlockSize) [[unlikely]]
    return reqsan::entry::tracking_malloc(size);
  return reqsan::entry::malloc_in_use.load(std::memory_order_relaxed)(size);
}

REQSAN_EXPORT void *calloc(std::size_t count, std::size_t size) noexcept {
  return tracked(REQSAN_NEXT(calloc)(count, size), count * size);
}

REQSAN_EXPORT void *aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return tracked(REQSAN_NEXT(aligned_alloc)(alignment, size), size);
}

REQSAN_EXPORT void *memalign(std::size_t alignment, std::size_t size) noexcept {
  return tracked(REQSAN_NEXT(memalign)(alignment, size), size);
}

REQSAN_EXPORT void *valloc(std::size_t size) noexcept {
  return tracked(REQSAN_NEXT(valloc)(size), size);
}

REQSAN_EXPORT void *pvalloc(std::size_t size) noexcept {
  using reqsan::kPageSize;
  return tracked(REQSAN_NEXT(pvalloc)(size), (size + kPageSize - 1) / kPageSize * kPageSize);
}

REQSAN_EXPORT int posix_memalign(void **block, std::size_t alignment, std::size_t size) noexcept {
  const int error = REQSAN_NEXT(posix_memalign)(block, alignment, size);
  if (error == 0) tracked(*block, size);
  return error;
}
