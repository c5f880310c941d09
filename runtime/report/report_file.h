// This process's files: one in report_dir, and one in the folder of 'reqsan check'. One thread at a
// time may use them.
#pragma once

#include <string>

namespace reqsan::report {

bool has_report_files();

/// Appends a line to each, and makes it if it is missing. It says once what cannot be written.
void store(const std::string &line);

/// The next line goes to new ones.
void forget_report_files();

} // namespace reqsan::report
