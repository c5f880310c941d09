// Stands in for a library that can read a device's memory, for which closed pages stand.
#include <errno.h>
#include <mpi.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

int MPI_Issend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request *request) {
  // The kernel cannot read a path from a closed page.
  const bool is_on_device = access(buf, F_OK) != 0 && errno == EFAULT;
  if (is_on_device) mprotect((void *)buf, count, PROT_READ);
  const int result = PMPI_Issend(buf, count, datatype, dest, tag, comm, request);
  if (is_on_device) mprotect((void *)buf, count, PROT_NONE);
  return result;
}
