// Where perf_event_open is denied, comparing the bytes still finds the write.
// expect: request-outlives-stack, dead-frame-write
// ranks: 1
// object: inbox
// options: halt_on_error=0
// prints: frames intact
// says: The write came during this call:
// never-says: It was written here
#include "dead_frames.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

static int deny_perf_events(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  if (deny_perf_events() != 0) return 1;
  leave_receive_behind(0);
  over_dead_frames(deliver_first);
  MPI_Finalize();
}
