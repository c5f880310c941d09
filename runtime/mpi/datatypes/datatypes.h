// What the runtime knows of datatypes. Each is decoded once. Any thread may call these.
#pragma once

#include "mpi/datatypes/datatype_decoder.h"

#include <memory>
#include <string>

namespace reqsan::mpi {

/// It keeps the layout alive, since another thread may free its own reference to the same type.
using LayoutPointer = std::shared_ptr<const Layout>;

/// Null if the library would refuse the handle.
LayoutPointer layout_of(MPI_Datatype type);

/// Null unless it has been decoded.
LayoutPointer known_layout_of(MPI_Datatype type);

void forget_datatype(MPI_Datatype type);

/// The library has shut down. If it starts again, it hands out the same handles anew.
void forget_derived_datatypes();

/// It never calls MPI, since the type may have been freed.
std::string name_of_datatype(MPI_Datatype type);

} // namespace reqsan::mpi
