#pragma once

#include "inspect/rank.h"

namespace reqsan::tools {

/// Returns this user's ranks on this host: those of one job, or of all if `job` is empty.
Ranks live_ranks(Depth depth, const std::string &job);

} // namespace reqsan::tools
