// Starting persistent and partitioned requests.
#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

int start(const Call &call);
int mark_ready(const Call &call);
int test_partition(const Call &call);

} // namespace reqsan::mpi
