// What 'reqsan run' adds to the environment, and how that is taken out again.
#pragma once

namespace reqsan {

/// The variables that hold a list, to which 'reqsan run' may add an item.
inline constexpr const char *kListVariables[] = {"LD_PRELOAD", "LD_LIBRARY_PATH", "ASAN_OPTIONS"};

/// This prefix plus a list variable's name is the variable that holds the item added to that list.
inline constexpr const char *kAddedToPrefix = "REQSAN_RUN_ADDED_TO_";

/// This variable names the program's ASan library, if 'reqsan run' put that first in LD_PRELOAD.
inline constexpr const char *kAsanVariable = "REQSAN_RUN_ASAN";

/// Takes ASan out of LD_PRELOAD before MPI_Init, or it would find leaks in the program's shells.
void keep_asan_from_children();

/// Restores the lists, so that the children of this process run as they would without ReqSan.
void take_back_additions();

} // namespace reqsan
