// A library to link between ReqSan and MPI. Decoding a datatype begins with its envelope.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>

int envelopes_asked_for;

#if MPI_VERSION >= 4
#define ENVELOPE PMPI_Type_get_envelope_c
#define PARAMETERS MPI_Count *integers, MPI_Count *addresses, MPI_Count *large, MPI_Count *types
#define ARGUMENTS integers, addresses, large, types
#else
#define ENVELOPE PMPI_Type_get_envelope
#define PARAMETERS int *integers, int *addresses, int *types
#define ARGUMENTS integers, addresses, types
#endif

int ENVELOPE(MPI_Datatype type, PARAMETERS, int *combiner) {
  ++envelopes_asked_for;
  return ((__typeof__(&ENVELOPE))dlsym(RTLD_NEXT, __func__))(type, ARGUMENTS, combiner);
}
