#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

/// Handles the calls that use their buffers only until they return.
int use_buffers(Call call);

/// Reports the guards that have changed during such a call, which had no record.
void judge_guards_after(Call call);

} // namespace reqsan::mpi
