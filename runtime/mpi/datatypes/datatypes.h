// What the runtime knows of datatypes. Each is decoded once. Any thread may call these functions.
#pragma once

#include "mpi/datatypes/datatype_decoder.h"

#include <memory>
#include <string>

namespace reqsan::mpi {

/// The pointer keeps the layout alive, since another thread may free its handle of the same type.
using LayoutPointer = std::shared_ptr<const Layout>;

/// Returns null if the library would refuse the handle.
LayoutPointer layout_of(MPI_Datatype type);

/// Returns null unless the type has been decoded already.
LayoutPointer known_layout_of(MPI_Datatype type);

void forget_datatype(MPI_Datatype type);

/// Runs when the library has shut down, since it hands out the same handles if it starts again.
void forget_derived_datatypes();

/// This function never calls MPI, since the type may have been freed.
std::string name_of_datatype(MPI_Datatype type);

} // namespace reqsan::mpi
