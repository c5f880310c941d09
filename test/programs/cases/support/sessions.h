// Opens a session with a communicator of all ranks.
#pragma once

#include <mpi.h>

static inline MPI_Comm open_session(MPI_Session *session, MPI_Errhandler handler) {
  MPI_Group group;
  MPI_Comm comm;
  MPI_Session_init(MPI_INFO_NULL, handler, session);
  MPI_Group_from_session_pset(*session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "own", MPI_INFO_NULL, handler, &comm);
  MPI_Group_free(&group);
  return comm;
}
