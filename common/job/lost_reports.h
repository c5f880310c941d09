// A process that may not write to its report folder cannot say so there. It leaves an empty file in
// /tmp instead, so that the other reports in that folder do not pass for all.
#pragma once

#include <optional>
#include <string>

namespace reqsan {

/// The path of that file. A folder that is made anew gets another. None if there is no such folder.
std::optional<std::string> mark_of_lost_reports(const std::string &folder);

} // namespace reqsan
