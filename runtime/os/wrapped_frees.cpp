// A program that was linked without ReqSan finds the C library's free before the runtime's. A
// library that is linked with --wrap=free and --wrap=realloc has its own frees seen all the same.
#include "core/lifetimes.h"
#include "os/heap_deaths.h"
#include "os/modules.h"
#include "os/next_symbol.h"
#include "os/process.h"
#include "os/stack_depot.h"
#include "support/sanitizer_interface.h"

#include <cstdlib>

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

void judge(void *block, core::Cause cause, const Frame &caller) {
  if (!must_judge || block == nullptr || core::buffer_index.empty() || !may_judge_release()) return;
  const Range bytes = Range::of(block, malloc_usable_size(block));
  if (!core::is_lent(bytes)) return;
  const KeepErrno keep_errno;
  judge_release(
      {.object = {bytes, &core::kHeapSpace}, .cause = cause, .stack = capture_stack(caller)});
}

} // namespace
} // namespace reqsan::os

REQSAN_EXPORT void __wrap_free(void *block) noexcept {
  reqsan::os::judge(block, reqsan::core::Cause::Free, REQSAN_CALLER);
  std::free(block);
}

REQSAN_EXPORT void *__wrap_realloc(void *block, std::size_t size) noexcept {
  reqsan::os::judge(block, reqsan::core::Cause::Realloc, REQSAN_CALLER);
  return std::realloc(block, size);
}
