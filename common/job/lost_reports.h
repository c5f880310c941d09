// A process that may not write to its report folder cannot say so there. It leaves an empty file in
// /tmp instead, so that the reports in that folder are not taken to be complete.
#pragma once

#include <optional>
#include <string>

namespace reqsan {

/// Returns that file's path, or nothing if the folder is missing. A re-created folder has another.
std::optional<std::string> mark_of_lost_reports(const std::string &folder);

} // namespace reqsan
