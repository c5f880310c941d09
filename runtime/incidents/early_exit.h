// Tells how a process leaves, and reports one that owes MPI_Finalize.
#pragma once

#include "mpi/call.h"
#include "report/reporter.h"

namespace reqsan::incidents {

/// The process is about to end with this status.
report::End judge_exit(int status);

/// For MPI_Abort, after which the process may be killed at any moment.
int abort_job(const mpi::Call &call);

} // namespace reqsan::incidents
