AC_INIT([user], [1])
AC_PROG_CC
AC_PROG_CPP
AC_CHECK_HEADER([mpi.h])
AC_CHECK_FUNCS([MPI_Irecv MPI_Get_version MPI_No_such_call])
AC_CHECK_SIZEOF([MPI_Aint], [], [#include <mpi.h>])
AC_OUTPUT
