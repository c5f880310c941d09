// For one rank with halting off: receives on dead frames, and a live frame on top of them.
#pragma once
#include <mpi.h>
#include <stdio.h>

enum { DEAD_INTS = 256, LIVE_INTS = 32 * DEAD_INTS, FILLER = 7 };

static MPI_Request dead_requests[8];
static int *dead_inboxes[8];

__attribute__((noinline)) static void post_and_return(int tag) {
  int inbox[DEAD_INTS];
  MPI_Irecv(inbox, DEAD_INTS, MPI_INT, 0, tag, MPI_COMM_SELF, &dead_requests[tag]);
  dead_inboxes[tag] = inbox;
}

// Deep enough for all of the inbox to lie within the array of over_dead_frames.
__attribute__((noinline, unused)) static void leave_receive_behind(int tag) {
  volatile char padding[2000];
  padding[0] = 0;
  post_and_return(tag);
  padding[1] = padding[0];
}

static inline void send_to_dead(int tag) {
  static int message[DEAD_INTS];
  for (int i = 0; i < DEAD_INTS; ++i) message[i] = -1 - tag;
  MPI_Send(message, DEAD_INTS, MPI_INT, 0, tag, MPI_COMM_SELF);
}

static inline void deliver_first(int *live) {
  (void)live;
  send_to_dead(0);
  MPI_Wait(&dead_requests[0], MPI_STATUS_IGNORE);
}

// The place in `live` that a dead inbox's middle has become.
static inline int *inside_dead_inbox(int *live, int tag) {
  return live + ((long)dead_inboxes[tag] - (long)live) / (long)sizeof(int) + DEAD_INTS / 2;
}

// `work` may change the live ints, if it sets them back to FILLER.
__attribute__((noinline)) static void over_dead_frames(void (*work)(int *live)) {
  int live[LIVE_INTS];
  for (int i = 0; i < LIVE_INTS; ++i) live[i] = FILLER;
  void (*volatile opaque)(int *) = work;
  opaque(live);
  for (int i = 0; i < LIVE_INTS; ++i)
    if (live[i] != FILLER) return;
  puts("frames intact");
}
