// One function with many scopes that each pass a local to MPI, as generated code has. It is only
// compiled, with -DREPEAT=TIMES_1500; the default keeps it short for the linter.
#include <mpi.h>

#define TIMES_5(code) code code code code code
#define TIMES_10(code) TIMES_5(code code)
#define TIMES_1500(code) TIMES_5(TIMES_10(TIMES_10(code code code)))
#ifndef REPEAT
#define REPEAT TIMES_5
#endif

void overlap_with(int *setting);

void share_settings() {
  REPEAT({
    int setting = 0;
    MPI_Request request;
    MPI_Ibcast(&setting, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
    overlap_with(&setting);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  })
}
