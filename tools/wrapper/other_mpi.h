#pragma once

#include "common/support/words.h"

namespace reqsan::tools {

/// Throws if the mpi.h that these -I folders give is of the MPI that ReqSan does not serve. A build
/// system may have found that MPI by itself, and the program would then mix the two.
void refuse_other_mpi(const Words &include_folders);

} // namespace reqsan::tools
