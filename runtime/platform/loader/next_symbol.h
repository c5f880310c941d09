// Reaching the functions that the runtime's own definitions hide, without linking to them.
#pragma once

#include <atomic>

namespace reqsan {

struct Module;

/// Returns the definition in this library or in one that it depends on, or null.
void *find_in(const Module &module, const char *name);

/// Returns the next definition after the runtime's. Failing that, it returns one before it (as when
/// only a library links the runtime), or one in a privately loaded MPI library, or null.
void *try_find_next(const char *name);

/// Works like try_find_next(), but ends the process if there is no definition.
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

/// Yields the real function of this name, which is looked up at its first use.
#define REQSAN_NEXT(name)                                                                          \
  ([] {                                                                                            \
    static constinit std::atomic<void *> cache{nullptr};                                           \
    return reinterpret_cast<decltype(&::name)>(::reqsan::find_next(#name, cache));                 \
  }())

#define REQSAN_EXPORT extern "C" [[gnu::visibility("default")]]
