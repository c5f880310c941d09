// With STUBS, what a serial build links in the place of MPI. Without, a program that uses that.
#include <stdio.h>

int MPI_Init(void *argc, void *argv);
int MPI_Barrier(int comm);

#ifdef STUBS
int MPI_Init(void *argc, void *argv) { return argc != argv; }
int MPI_Barrier(int comm) { return comm + 1; }
#else
int main(void) { return MPI_Init(NULL, NULL) + (printf("stub gave %d\n", MPI_Barrier(6)) < 0); }
#endif
