// For the linter, whose mpi.h is older than some of the cases.
#pragma once

#include <mpi.h>

#if MPI_VERSION * 10 + MPI_SUBVERSION < 41
#define MPI_BUFFER_AUTOMATIC ((void *)1)
int MPI_Buffer_iflush(MPI_Request *);
int MPI_Comm_attach_buffer(MPI_Comm, void *, int);
int MPI_Request_get_status_all(int, const MPI_Request[], int *, MPI_Status[]);
int MPI_Request_get_status_any(int, const MPI_Request[], int *, int *, MPI_Status *);
int MPI_Request_get_status_some(int, const MPI_Request[], int *, int[], MPI_Status[]);
#endif
