// The Fortran bindings convert some arguments into memory of their own, which they give up when
// they see fit. That is no defect of the program's.
#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

/// Tells whether this argument is such a copy. Tools may lie between the binding and the runtime.
bool is_copied_by_fortran_binding(const Call &call, Parameter parameter);

} // namespace reqsan::mpi
