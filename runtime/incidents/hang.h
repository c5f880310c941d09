#pragma once

#include "incidents/situation.h"

namespace reqsan::incidents {

/// For the thread that holds the ReportLock.
report::Report describe_hang(const CurrentCall &call);

} // namespace reqsan::incidents
