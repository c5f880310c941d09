#pragma once

#include "incidents/situation.h"

namespace reqsan::incidents {

/// The calling thread must hold the ReportLock.
report::Report describe_hang(const CurrentCall &call);

} // namespace reqsan::incidents
