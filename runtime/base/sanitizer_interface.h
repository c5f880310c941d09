// The parts of compiler-rt's public <sanitizer/...> headers that the runtime uses. Each is null
// unless the process has a sanitizer that defines it. GCC ships the functions but not every header.
#pragma once

#include <cstddef>

#pragma GCC visibility push(default)
extern "C" {

// allocator_interface.h
[[gnu::weak]] int __sanitizer_get_ownership(const volatile void *block);
[[gnu::weak]] std::size_t __sanitizer_get_allocated_size(const volatile void *block);
[[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(void (*allocated)(const volatile void *,
                                                                              std::size_t),
                                                            void (*freeing)(const volatile void *));

// common_interface_defs.h
[[gnu::weak]] void __sanitizer_set_report_path(const char *path);
[[gnu::weak]] void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom,
                                                  std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void *fake_stack, const void **old_bottom,
                                                   std::size_t *old_size);

// asan_interface.h
[[gnu::weak]] void *__asan_get_current_fake_stack();
[[gnu::weak]] void *__asan_addr_is_in_fake_stack(void *fake_stack, void *address, void **begin,
                                                 void **end);
[[gnu::weak]] int __asan_address_is_poisoned(const volatile void *address);
[[gnu::weak]] void __asan_poison_memory_region(const volatile void *address, std::size_t size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void *address, std::size_t size);

// This function is one of the dynamic annotations, which TSan implements.
[[gnu::weak]] void AnnotateBenignRaceSized(const char *file, int line, const volatile void *address,
                                           std::size_t size, const char *description);
}
#pragma GCC visibility pop

namespace reqsan {

/// The result is true with ASan, TSan, LSan and MSan, but not with UBSan alone.
inline bool sanitizer_owns_heap() { return &__sanitizer_get_ownership != nullptr; }

/// TSan sees the runtime's calls of memcpy and the like, but not its locks. Showing it the locks
/// would order the program's threads at every MPI call, and so hide their own races.
/// Where the runtime's own code is under test, TSan sees everything.
inline void hide_from_race_detector(const void *address, std::size_t size) {
#ifdef REQSAN_TSAN
  constexpr bool kIsBuiltWithTsan = true;
#else
  constexpr bool kIsBuiltWithTsan = false;
#endif
  if (!kIsBuiltWithTsan && &AnnotateBenignRaceSized != nullptr)
    AnnotateBenignRaceSized(__FILE__, __LINE__, address, size, "ReqSan's own memory");
}

} // namespace reqsan
