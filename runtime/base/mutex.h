#pragma once

#include <mutex>

#include <pthread.h>

namespace reqsan {

/// A lock for longer work. Unlike std::mutex, it links in no exception.
class Mutex {
public:
  void lock() { pthread_mutex_lock(&mutex_); }
  void unlock() { pthread_mutex_unlock(&mutex_); }

private:
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
};

} // namespace reqsan
