// Finds the row of a call by its name, for the plugins and the tools. They do not know which MPI a
// program uses, so the lookup covers the rows of the newest standard.
#pragma once

#include "common/calls/call_spec.h"

#include <string_view>

namespace reqsan::mpi {

/// The name may begin with MPI_, PMPI_, MPIX_ or PMPIX_. The result is null if there is no row.
const CallSpec *find_call(std::string_view name);

/// Returns whether no rank can leave this collective before all have entered it.
bool needs_every_rank(const CallSpec &call);

} // namespace reqsan::mpi
