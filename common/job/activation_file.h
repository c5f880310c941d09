// A rank tells 'reqsan run' how it fared through this file, since a script may hide its exit code.
#pragma once

namespace reqsan {

/// If 'reqsan run' waits for its descendants, this variable has the /proc path of its memfd.
inline constexpr const char *kActivationFileVariable = "REQSAN_RUN_ACTIVATION";
inline constexpr const char *kActivationFileName = "reqsan-run";

// Each byte of the file is one of these codes, or the number of the signal that has ended a rank.
inline constexpr char kRankIsChecked = 'x';
inline constexpr char kRankHadError = 'e';

/// Remembers the activation file as the process starts.
void find_activation_file();

/// Appends one byte to the activation file, if there is one. A signal handler may call it.
void write_to_activation_file(char news);

} // namespace reqsan
