// Starting persistent and partitioned requests.
#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

int start(Call &call);
int mark_ready(Call &call);
int test_partition(Call &call);

} // namespace reqsan::mpi
