// Reaching the functions that the runtime's own definitions hide, without linking to them.
#pragma once

#include <atomic>

namespace reqsan {

struct Module;

/// The definition in this library or in one that it depends on, or null.
void *find_in(const Module &module, const char *name);

/// The next definition after the runtime's. Or else one before it, as where only a library links
/// the runtime, or one in an MPI library that was loaded privately. Null if there is none.
void *try_find_next(const char *name);

/// The same, but it ends the process if there is none.
void *find_next(const char *name);

inline void *find_next(const char *name, std::atomic<void *> &cache) {
  void *function = cache.load(std::memory_order_relaxed);
  if (function == nullptr) [[unlikely]] {
    function = find_next(name);
    cache.store(function, std::memory_order_relaxed);
  }
  return function;
}

} // namespace reqsan

/// The real function of this name, looked up at its first use.
#define REQSAN_NEXT(name)                                                                          \
  ([] {                                                                                            \
    static constinit std::atomic<void *> cache{nullptr};                                           \
    return reinterpret_cast<decltype(&::name)>(::reqsan::find_next(#name, cache));             \
  }())

#define REQSAN_EXPORT extern "C" [[gnu::visibility("default")]]
