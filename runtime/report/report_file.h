// This process's file in report_dir. One thread at a time may use it.
#pragma once

#include <optional>
#include <string>

namespace reqsan::report {

/// Appends to the file, which it makes along with its folders. Returns why it could not.
std::optional<std::string> append_to_report_file(const std::string &line);

/// The next line goes to a new one.
void forget_report_file();

} // namespace reqsan::report
