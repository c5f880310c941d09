// What hosts and jobs are called. The runtime and the tools must agree on that.
#pragma once

#include <optional>
#include <string>

namespace reqsan {

std::string host_name();

/// Returns the launcher's own name for the job of a process, which is the same on every host.
std::optional<std::string> job_name_of(int pid);

} // namespace reqsan
