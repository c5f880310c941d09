// A receive whose persistent request is set up again only when its address differs, as in PETSc.
#pragma once

#include <mpi.h>

enum { kLength = 100 };

/// Starts a receive of kLength doubles, and sends its message, whose first is 42.
MPI_Request *start_filling(double *vector);
void fill(double *vector);

/// Frees the request, and returns how many have been set up since the last call.
int drop_plan(void);
