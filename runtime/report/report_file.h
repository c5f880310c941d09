// This process's files: one in report_dir, and one in the folder of 'reqsan check'. One thread at a
// time may use them.
#pragma once

#include <string>

namespace reqsan::report {

bool has_report_files();

/// Appends a line to each file, and creates a file that is missing. A failure is reported once.
void store(const std::string &line);

/// Makes store() start new files.
void forget_report_files();

} // namespace reqsan::report
