// The libraries that turn Fortran's calls into those of C.
#pragma once

#include "support/range.h"

namespace reqsan::mpi {

/// As MPI is initialised.
void locate_fortran_bindings();

/// A signal handler may call it.
bool is_fortran_binding(Address instruction);

} // namespace reqsan::mpi
