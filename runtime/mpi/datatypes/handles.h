// What a datatype's handle tells by itself. A query about a handle that the library refuses would
// run the program's error handler, so the runtime asks only about those that pass these tests.
#pragma once

#include "common/support/range.h"
#include "mpi/header.h"

namespace reqsan::mpi {

/// Returns false for the handles that the library answers with an error.
bool may_be_datatype(MPI_Datatype type);

/// Tells whether the handle is of the form that a type constructor returns.
bool may_be_derived_datatype(MPI_Datatype type);

/// Returns the size of a built-in datatype if the handle holds it, and otherwise 0.
Address size_in_handle(MPI_Datatype type);

} // namespace reqsan::mpi
