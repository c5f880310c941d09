#pragma once

#include <utility>

#include <pthread.h>

namespace reqsan {

template <typename T> [[gnu::noinline, gnu::cold]] T &make_for_this_thread(T *&field) {
  static constinit pthread_once_t once = PTHREAD_ONCE_INIT;
  static constinit pthread_key_t key{};
  pthread_once(&once, [] {
    pthread_key_create(
        &key, [](void *place) { delete std::exchange(*static_cast<T **>(place), nullptr); });
  });
  field = new T;
  pthread_setspecific(key, static_cast<void *>(&field));
  return *field;
}

/// Returns the object behind a pointer in this thread's ThreadState. The object is made at its
/// first use and deleted when the thread ends. ThreadState has at most one such pointer per type.
template <typename T> T &made_on_demand(T *&field) {
  return field != nullptr ? *field : make_for_this_thread(field);
}

} // namespace reqsan
