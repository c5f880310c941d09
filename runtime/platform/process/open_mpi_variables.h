// Open MPI 4 refuses to start a job that has both mca_base_env_list and a file of -x options, and
// 'reqsan check' gives it such a file.
#pragma once

#include <span>
#include <string>

namespace reqsan {

/// A launcher calls this function. If its user has set mca_base_env_list, in `arguments` or the
/// environment, the variable names in the file move to that list.
void fit_in_with_env_list(std::span<char *> arguments, const std::string &check_folder);

} // namespace reqsan
