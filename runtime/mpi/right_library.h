#pragma once

namespace reqsan::mpi {

/// Ends the process, and says what to do, if its MPI has other handles than the runtime's.
void insist_on_right_library();

} // namespace reqsan::mpi
