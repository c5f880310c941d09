#pragma once

#include "inspect/rank.h"

namespace reqsan::tools {

/// Returns an array, on one line of ASCII. Bytes that are not UTF-8 become U+FFFD.
std::string as_json(const Ranks &ranks);

/// Throws if the text is not what as_json() gives.
Ranks ranks_from_json(const std::string &text);

} // namespace reqsan::tools
