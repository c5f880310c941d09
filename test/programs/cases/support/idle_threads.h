#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

enum { kMostIdleThreads = 1000 };

static inline void *await_release(void *release) {
  sem_wait(release);
  return NULL;
}

// Has this many threads alive at once, or aborts. They end one by one, since each takes a spin lock
// of UCX's as it ends, and hundreds that wait for it starve its holder.
static inline void run_idle_threads(int count, size_t stack_size) {
  static pthread_t threads[kMostIdleThreads];
  static sem_t releases[kMostIdleThreads];
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_size);
  for (int i = 0; i < count; ++i) {
    sem_init(&releases[i], 0, 0);
    if (pthread_create(&threads[i], &attributes, await_release, &releases[i]) != 0) abort();
  }
  for (int i = 0; i < count; ++i) {
    sem_post(&releases[i]);
    pthread_join(threads[i], NULL);
  }
}
