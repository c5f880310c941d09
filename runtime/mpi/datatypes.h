// What the runtime knows of datatypes. Each is decoded once. Any thread may call these.
#pragma once

#include "mpi/datatype_decoder.h"

#include <string>

namespace reqsan::mpi {

/// Null if the library refuses the handle. Valid until the type is freed, but copies of its
/// footprint outlive that.
const Layout *layout_of(MPI_Datatype type);

/// Null unless it has been decoded.
const Layout *known_layout_of(MPI_Datatype type);

void forget_datatype(MPI_Datatype type);

/// It never calls MPI, since the type may have been freed.
std::string name_of_datatype(MPI_Datatype type);

} // namespace reqsan::mpi
