// Behind a script, a rank tells 'reqsan run' what the script's exit code may not.
#pragma once

namespace reqsan {

/// Where 'reqsan run' waits for its descendants, this is the /proc path of a memfd that it holds.
inline constexpr const char *kActivationFileVariable = "REQSAN_RUN_RECEIPT";
inline constexpr const char *kActivationFileName = "reqsan-run";

// Each byte of that file is one of these, or the number of the signal by which a crash ends a rank.
inline constexpr char kRankIsChecked = 'x';
inline constexpr char kRankHadError = 'e';

/// Remembers the activation file as the process starts.
void find_activation_file();

/// Does nothing where there is no activation file. A signal handler may call it.
void write_to_activation_file(char news);

} // namespace reqsan
