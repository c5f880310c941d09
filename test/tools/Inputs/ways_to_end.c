// Usage: ways_to_end WORD...   Rank 0 does what each word says. With none, the job is correct.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static char **words;

static int is_asked(const char *wanted) {
  for (char **word = words; *word != NULL; ++word)
    if (strcmp(*word, wanted) == 0) return 1;
  return 0;
}

static void leave(int number) { _exit(number == SIGTERM ? 0 : 1); }

// NOLINTNEXTLINE(bugprone-signal-handler): solvers do just this
static void abort_job(int number) { MPI_Abort(MPI_COMM_WORLD, number); }

static void free_early(void) {
  MPI_Request request;
  int *inbox = malloc(sizeof *inbox);
  MPI_Irecv(inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  free(inbox);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

// A limit on the size of files stands in for a full disk, while the error is written.
static void free_early_on_full_disk(void) {
  struct rlimit usual;
  signal(SIGXFSZ, SIG_IGN);
  getrlimit(RLIMIT_FSIZE, &usual);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){800, usual.rlim_max});
  free_early();
  setrlimit(RLIMIT_FSIZE, &usual);
}

static void reply_into_question(void) {
  static int word;
  MPI_Request requests[2];
  MPI_Irecv(&word, 1, MPI_INT, 0, 1, MPI_COMM_SELF, &requests[0]);
  MPI_Irecv((int[1]){0}, 1, MPI_INT, 0, 2, MPI_COMM_SELF, &requests[1]);
  MPI_Send(&word, 1, MPI_INT, 0, 2, MPI_COMM_SELF);
  MPI_Cancel(&requests[0]);
  MPI_Waitall(2, requests, (MPI_Status[2]){0});
}

int main(int argc, char **argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  words = rank == 0 ? argv + 1 : argv + argc;
  if (is_asked("quiet") && freopen("log", "w", stderr) == NULL) return 1;
  if (is_asked("error")) free_early();
  if (is_asked("full")) free_early_on_full_disk();
  if (is_asked("warning")) reply_into_question();
  if (is_asked("abort")) MPI_Abort(MPI_COMM_WORLD, 0);
  if (is_asked("fatal")) MPI_Send(&rank, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
  if (is_asked("crash")) raise(SIGSEGV);
  if (is_asked("killed")) raise(SIGKILL);
  if (is_asked("handler-leaves") && signal(SIGTERM, leave) != SIG_ERR) raise(SIGTERM);
  if (is_asked("handler-aborts") && signal(SIGTERM, abort_job) != SIG_ERR) raise(SIGTERM);
  if (is_asked("sleep")) {
    fclose(fopen("asleep", "w"));
    sleep(100);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  if (is_asked("late-fatal")) MPI_Barrier(MPI_COMM_WORLD);
  if (is_asked("quick")) quick_exit(0);
  if (is_asked("exec-fails") && execl("/no/such/file", "file", NULL) < 0) perror("exec");
  if (is_asked("exec")) execlp("echo", "echo", "the next program ran", NULL);
  return is_asked("fails") ? 7 : 0;
}
