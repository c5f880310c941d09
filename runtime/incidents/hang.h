#pragma once

#include "incidents/situation.h"

namespace reqsan::incidents {

/// For the thread whose turn it is to report.
report::Report describe_hang(const CurrentCall &call);

} // namespace reqsan::incidents
