// Proxies are still to be had after a library's session has ended.
// expect: clean
// ranks: 1
// needs: mpi4
// never-says: NOTE
#include <mpi.h>

int main(void) {
  MPI_Session programs, librarys;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &programs);
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &librarys);
  MPI_Group group;
  MPI_Comm comm;
  MPI_Group_from_session_pset(programs, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "test", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
  MPI_Session_finalize(&librarys);
  int sent[2] = {1, 2}, received[2];
  MPI_Request requests[4];
  for (int i = 0; i < 2; ++i) MPI_Irecv(&received[i], 1, MPI_INT, 0, 0, comm, &requests[i]);
  for (int i = 0; i < 2; ++i) MPI_Isend(&sent[i], 1, MPI_INT, 0, 0, comm, &requests[2 + i]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  MPI_Comm_free(&comm);
  MPI_Group_free(&group);
  MPI_Session_finalize(&programs);
  return received[1] != 2;
}
