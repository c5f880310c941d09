// A supervisor forks, and its child is the rank.
// expect: request-outlives-stack
// ranks: 1
// object: inbox
#include "steps.h"
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int status = 0;
  if (fork() != 0) return wait(&status) < 0 ? 1 : WEXITSTATUS(status);
  MPI_Init(&argc, &argv);
  MPI_Request request;
  {
    int inbox;
    MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  }
  cancel_and_wait(&request);
  MPI_Finalize();
}
