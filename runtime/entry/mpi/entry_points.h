#pragma once

#include <string_view>

namespace reqsan::mpi {

/// Tells whether this build intercepts the call with this name, such as "MPI_Isend".
bool has_entry_point(std::string_view name);

} // namespace reqsan::mpi
