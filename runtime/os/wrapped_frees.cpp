// A program that was linked without ReqSan finds the C library's free before the runtime's. A
// library that is linked with --wrap=free and --wrap=realloc has its own frees seen all the same.
#include "core/lifetimes.h"
#include "os/heap_deaths.h"
#include "os/modules.h"
#include "os/next_symbol.h"
#include "os/stack_depot.h"
#include "support/keep_errno.h"
#include "support/sanitizer_interface.h"

#include <cstdlib>
#include <cstring>

#include <dlfcn.h>
#include <malloc.h>

namespace reqsan::os {
namespace {

constinit bool must_judge = false;

[[gnu::constructor]] void find_out_whose_free_runs() {
  const auto allocator = module_at(address_of(dlsym(RTLD_DEFAULT, "free")));
  must_judge = !sanitizer_owns_heap() && allocator &&
               !allocator->extent.overlaps(runtime_extent()) &&
               allocator->extent.contains(address_of(dlsym(RTLD_DEFAULT, "malloc_usable_size")));
}

/// Empty unless a buffer lies in it.
Range lent_bytes_of(void *block) {
  if (!must_judge || block == nullptr || core::buffer_index.empty() || !may_judge_release())
    return {};
  const Range bytes = Range::of(block, malloc_usable_size(block));
  return core::is_lent(bytes) ? bytes : Range{};
}

void judge(Range bytes, core::Cause cause, const Frame &caller) {
  const KeepErrno keep_errno;
  judge_release(
      {.object = {bytes, &core::kHeapSpace}, .cause = cause, .stack = capture_stack(caller)});
}

} // namespace
} // namespace reqsan::os

REQSAN_EXPORT void __wrap_free(void *block) noexcept {
  using namespace reqsan;
  if (const Range lent = os::lent_bytes_of(block); !lent.empty())
    os::judge(lent, core::Cause::Free, REQSAN_CALLER);
  std::free(block);
}

REQSAN_EXPORT void *__wrap_realloc(void *block, std::size_t size) noexcept {
  using namespace reqsan;
  const Range lent = os::lent_bytes_of(block);
  if (lent.empty()) return std::realloc(block, size);
  // It always moves, as in heap_hooks.cpp. Where there is no room for that, the block lives on.
  void *moved = size != 0 ? std::malloc(size) : nullptr;
  if (moved == nullptr && size != 0) return nullptr;
  if (moved != nullptr) std::memcpy(moved, block, std::min<std::size_t>(size, lent.size()));
  os::judge(lent, core::Cause::Realloc, REQSAN_CALLER);
  std::free(block);
  return moved;
}
