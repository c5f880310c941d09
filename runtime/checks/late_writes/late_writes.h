// Catches the library's writes to dead stack buffers, and undoes them. The call runs on a side
// stack, so that all the while nothing of the program's own happens on the real one.
#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

/// The program has given the library a function, which may write to its variables during any call.
inline constinit std::atomic<bool> callbacks_exist{false};

} // namespace reqsan::mpi
