// Stands in for a library that can read a device's memory, for which closed pages stand.
#include <mpi.h>
#include <sys/mman.h>

int MPI_Issend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request *request) {
  mprotect((void *)buf, count, PROT_READ);
  const int result = PMPI_Issend(buf, count, datatype, dest, tag, comm, request);
  mprotect((void *)buf, count, PROT_NONE);
  return result;
}
