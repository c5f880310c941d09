// TSan reports the program's race and no other: ReqSan neither adds one nor orders the threads.
// RUN: %reqsan-cc -g -O1 -fsanitize=thread %s -o %t
// RUN: not env UCX_MEM_EVENTS=no %time-limit %t 2>&1 | FileCheck %s --implicit-check-not=SUMMARY:
// CHECK: SUMMARY: ThreadSanitizer: data race {{.*}} in post
#include <reqsan/reqsan.h>

#include <pthread.h>

int unguarded;

static void *post(void *unused) {
  char buffer[8];
  ++unguarded;
  reqsan_post(buffer, buffer, sizeof buffer, REQSAN_WRITES, "a name that the runtime copies");
  reqsan_complete(buffer);
  return unused;
}

int main(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; ++i) pthread_create(&threads[i], NULL, post, NULL);
  for (int i = 0; i < 4; ++i) pthread_join(threads[i], NULL);
}
