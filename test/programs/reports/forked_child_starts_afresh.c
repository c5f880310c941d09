// The parent's error is not the child's, and neither is its file.
// RUN: rm -rf %t.d && %reqsan-cc -g %s -o %t
// RUN: %expect-exit 66 env REQSAN_OPTIONS=halt_on_error=0:report_dir=%t.d %t | FileCheck %s
// RUN: grep -l '"errors":0' %t.d/* | xargs cat | count 1
// CHECK: the child gave 0
#include <reqsan/reqsan.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void lose(void) {
  int parents = 0;
  reqsan_post(NULL, &parents, sizeof parents, REQSAN_READS, "write");
}

int main(void) {
  lose();
  reqsan_complete(NULL);
  if (fork() == 0) _exit(0);
  int status = 0;
  wait(&status);
  printf("the child gave %d\n", WEXITSTATUS(status));
}
