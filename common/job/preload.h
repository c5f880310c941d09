// What 'reqsan run' adds to the environment, and how that is taken out again.
#pragma once

namespace reqsan {

/// The variables that hold a list, to which 'reqsan run' may add an item.
inline constexpr const char *kListVariables[] = {"LD_PRELOAD", "LD_LIBRARY_PATH", "ASAN_OPTIONS"};

/// Followed by the name of such a variable: the item that 'reqsan run' added to it.
inline constexpr const char *kAddedToPrefix = "REQSAN_RUN_ADDED_TO_";

/// The program's own ASan library, if 'reqsan run' put that first in LD_PRELOAD.
inline constexpr const char *kAsanVariable = "REQSAN_RUN_ASAN";

/// This cannot wait for MPI_Init: ASan would find leaks in any shell that the program starts.
void keep_asan_from_children();

/// Afterwards, the children of this process run as they would without ReqSan.
void take_back_additions();

} // namespace reqsan
