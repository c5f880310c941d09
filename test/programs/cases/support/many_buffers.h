// MANY_BUFFERS gives a function so many buffers that it leaves their checks to the runtime.
#pragma once

#include <mpi.h>

#define FOUR_TIMES(step) step step step step
#define MANY_BUFFERS                                                                               \
  FOUR_TIMES(FOUR_TIMES(FOUR_TIMES({                                                               \
    int value = 0;                                                                                 \
    MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_SELF);                                               \
  })))
