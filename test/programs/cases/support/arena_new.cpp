// Replaces operator new and delete with an arena that has no malloc_usable_size and calls no free.
#include <cstddef>
#include <new>

alignas(64) static char arena[1 << 24];
static std::size_t used;

void *operator new(std::size_t size) {
  const std::size_t start = __atomic_fetch_add(&used, (size + 79) / 64 * 64, __ATOMIC_RELAXED);
  if (start + size > sizeof arena) throw std::bad_alloc();
  return arena + start;
}

void operator delete(void * /*block*/) noexcept {}
void operator delete(void * /*block*/, std::size_t /*size*/) noexcept {}
