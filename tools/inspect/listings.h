// These functions make the texts of 'reqsan ps' and 'reqsan stacks'. The ranks are sorted by job,
// and then by rank.
#pragma once

#include "inspect/rank.h"

namespace reqsan::tools {

std::string as_table(const Ranks &ranks);

std::string as_merged_stacks(const Ranks &ranks);

} // namespace reqsan::tools
