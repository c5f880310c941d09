#pragma once

namespace reqsan::incidents {

/// The process is about to end with this status. If it owes MPI_Finalize, this reports that.
void judge_exit(int status);

} // namespace reqsan::incidents
