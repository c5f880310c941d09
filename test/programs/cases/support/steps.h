// The steps that many cases take, but that none of them is about.
#pragma once

#include <mpi.h>
#include <pthread.h>
#include <ucontext.h>

static inline int init_and_get_rank(int *argc, char ***argv) {
  int rank;
  MPI_Init(argc, argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

static inline void init_at_level(int *argc, char ***argv, int thread_level) {
  int provided;
  MPI_Init_thread(argc, argv, thread_level, &provided);
}

// This has a frame, so a case in which it matters what covers a dead frame makes the calls itself.
static inline void cancel_and_wait(MPI_Request *request) {
  MPI_Cancel(request);
  MPI_Wait(request, MPI_STATUS_IGNORE);
}

// Returns a committed type for one column of a matrix.
static inline MPI_Datatype make_column(int rows, int columns, MPI_Datatype element) {
  MPI_Datatype column;
  MPI_Type_vector(rows, 1, columns, element, &column);
  MPI_Type_commit(&column);
  return column;
}

static inline void run_thread_to_its_end(void *(*routine)(void *), void *argument) {
  pthread_t thread;
  pthread_create(&thread, NULL, routine, argument);
  pthread_join(thread, NULL);
}

// The fiber runs at the first switch to it. If its task returns, `next` goes on.
static inline void make_fiber(ucontext_t *fiber, void (*task)(void), void *stack, size_t stack_size,
                              ucontext_t *next) {
  getcontext(fiber);
  fiber->uc_stack.ss_sp = stack;
  fiber->uc_stack.ss_size = stack_size;
  fiber->uc_link = next;
  makecontext(fiber, task, 0);
}
