// Whether the runtime can follow the MPI library that the process has.
#pragma once

namespace reqsan::mpi {

/// Ends the process, and says what to do, if the runtime cannot follow the library.
void require_known_abi();

/// Under 'reqsan check' such a process runs on, and all its calls go straight to the library.
bool runs_unchecked();
/// Marks the run as incomplete, since an unchecked process is about to initialise MPI.
void tell_of_unchecked_rank();

/// Runs at MPI_Finalize, to cover the code that has been loaded since the start.
void look_for_unknown_calls();

} // namespace reqsan::mpi
