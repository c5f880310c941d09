#pragma once

#include <pthread.h>

namespace reqsan::os {

/// A thread's own T, made at its first use. It is for what would not fit into the little
/// thread-local storage that a library may have if it is to load late.
template <typename T> class PerThread {
public:
  static T &get() {
    if (own_ == nullptr) [[unlikely]]
      make();
    return *own_;
  }

  /// Null if the thread has none. A signal handler may call it.
  static T *find() { return own_; }

private:
  static void make() {
    pthread_once(&once_, [] { pthread_key_create(&key_, destroy); });
    own_ = new T;
    pthread_setspecific(key_, own_);
  }

  static void destroy(void *value) {
    own_ = nullptr;
    delete static_cast<T *>(value);
  }

  static inline constinit pthread_once_t once_ = PTHREAD_ONCE_INIT;
  static inline constinit pthread_key_t key_{};
  static inline constinit thread_local T *own_ = nullptr;
};

} // namespace reqsan::os
