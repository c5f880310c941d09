// Whether the runtime can follow the MPI library that the process has.
#pragma once

namespace reqsan::mpi {

/// Ends the process, and says what to do, if it cannot.
void require_known_abi();

/// Under 'reqsan check' such a process runs on, and all its calls go straight to the library.
bool runs_unchecked();
/// It is about to initialise MPI, so the run is incomplete.
void tell_of_unchecked_rank();

/// At the end, for the code that has been loaded since the start.
void look_for_unknown_calls();

} // namespace reqsan::mpi
