// A child must not wait for a lock that one of its parent's threads held while tracking a block.
// RUN: %reqsan-cc -pthread %s -o %t
// RUN: env MALLOC_ARENA_MAX=1 %time-limit %t
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void churn(void) {
  void *volatile block = malloc(64);
  free(block);
}

static void *keep_churning(void *unused) {
  for (;;) churn();
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, keep_churning, NULL);
  for (int round = 0; round < 100; ++round) {
    if (fork() == 0) {
      alarm(10);
      churn();
      _exit(0);
    }
    int status = 0;
    wait(&status);
    if (status != 0) return 1;
  }
}
