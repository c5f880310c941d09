// Behind a script, a rank tells 'reqsan run' what the script's exit code may not.
#pragma once

namespace reqsan::os {

/// Where 'reqsan run' waits for its descendants, this is the /proc path of a memfd that it holds.
inline constexpr const char *kReceiptVariable = "REQSAN_RUN_RECEIPT";
inline constexpr const char *kReceiptName = "reqsan-run";

// Each byte of that file is one of these, or the number of the signal by which a crash ends a rank.
inline constexpr char kRankIsChecked = 'x';
inline constexpr char kRankHadError = 'e';

/// Remembers the receipt as the process starts.
void find_receipt();

/// Does nothing where there is no receipt. A signal handler may call it.
void write_to_receipt(char news);

} // namespace reqsan::os
