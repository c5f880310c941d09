// The libraries that turn Fortran's calls into those of C. They may be loaded at any time.
#pragma once

#include "common/support/range.h"

namespace reqsan::mpi {

/// A signal handler may call these.
bool is_fortran_binding(Address instruction);

/// Whether it is code of a binding whose INTEGER is wider than C's int.
bool is_wide_fortran_binding(Address instruction);

} // namespace reqsan::mpi
