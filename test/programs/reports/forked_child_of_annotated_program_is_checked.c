// What the parent has pending is not the child's defect, but what the child posts is.
// RUN: %reqsan-cc -g %s -o %t
// RUN: %t 2>&1 | FileCheck %s --implicit-check-not=parents
// CHECK: 'childs' {{.*}} died when lose returned
#include <reqsan/reqsan.h>
#include <sys/wait.h>
#include <unistd.h>

static void lose(void) {
  int childs = 0;
  reqsan_post(NULL, &childs, sizeof childs, REQSAN_READS, "write");
}

static pid_t split(void) {
  int parents = 0;
  reqsan_post(NULL, &parents, sizeof parents, REQSAN_READS, "write");
  const pid_t child = fork();
  if (child != 0) reqsan_complete(NULL);
  return child;
}

int main(void) {
  int status = 0;
  if (split() == 0) lose();
  wait(&status);
  return WEXITSTATUS(status) != 66;
}
