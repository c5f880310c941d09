// A PMPI tool that prints the calls it sees, among them those that ReqSan makes for itself.
#include <mpi.h>
#include <stdio.h>

#define SHOW(name, parameters, ...)                                                                \
  int MPI_##name parameters {                                                                      \
    fputs("tool: " #name "\n", stderr);                                                            \
    return PMPI_##name(__VA_ARGS__);                                                               \
  }

SHOW(Init, (int *argc, char ***argv), argc, argv)
SHOW(Finalize, (void))
SHOW(Irecv, (void *b, int n, MPI_Datatype t, int s, int g, MPI_Comm c, MPI_Request *r), b, n, t, s,
     g, c, r)
SHOW(Send, (const void *b, int n, MPI_Datatype t, int d, int g, MPI_Comm c), b, n, t, d, g, c)
SHOW(Wait, (MPI_Request * r, MPI_Status *s), r, s)
SHOW(Request_free, (MPI_Request * r), r)
SHOW(Free_mem, (void *base), base)
SHOW(Request_get_status, (MPI_Request r, int *flag, MPI_Status *s), r, flag, s)
SHOW(Comm_rank, (MPI_Comm c, int *rank), c, rank)
SHOW(Comm_set_errhandler, (MPI_Comm c, MPI_Errhandler h), c, h)
SHOW(Grequest_complete, (MPI_Request r), r)
