// Tells how a process leaves, and reports one that owes MPI_Finalize.
#pragma once

#include "mpi/call.h"
#include "report/reporter.h"

namespace reqsan::incidents {

/// Judges the end of the process, which is about to exit with this status.
report::End judge_exit(int status);

/// Handles MPI_Abort, after which the process may be killed at any moment.
int abort_job(const mpi::Call &call);

} // namespace reqsan::incidents
