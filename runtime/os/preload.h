// What the runtime owes to 'reqsan run', and the environment variables by which it learns of it.
#pragma once

namespace reqsan::os {

/// Followed by the name of a variable that holds a list: the item that 'reqsan run' added to it.
inline constexpr const char *kAddedToPrefix = "REQSAN_RUN_ADDED_TO_";

/// The program's own ASan library, if 'reqsan run' put that first in LD_PRELOAD.
inline constexpr const char *kAsanVariable = "REQSAN_RUN_ASAN";

/// Where 'reqsan run' waits for its descendants, this is the /proc path of a memfd that it holds.
/// Anything written there tells it that a rank is being checked.
inline constexpr const char *kReceiptVariable = "REQSAN_RUN_RECEIPT";
inline constexpr const char *kReceiptName = "reqsan-run";

/// This process is about to initialise MPI. Tells 'reqsan run' so, and takes its additions out of
/// the environment, so that the rank's children run as they would without ReqSan.
void become_rank();

} // namespace reqsan::os
