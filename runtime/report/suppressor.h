// Applies the file of the option `suppressions` in this process. It is for the thread that holds
// the ReportLock.
#pragma once

#include "common/reports/report.h"
#include "core/finding.h"

namespace reqsan::report {

/// Ends the process if the file has a mistake. This waits until the file is needed, because the
/// shells and helpers around a rank get the same options, but may run in other folders.
void load_suppressions();

/// Each operation on an object that dies is a defect of its own. This takes out and counts those
/// that a rule covers. If that is all of them, it leaves the last, for is_suppressed.
core::Finding without_suppressed_operations(core::Finding finding);

/// Counts it, if so.
bool is_suppressed(const Report &report);

/// Every rule, in the order of the file.
std::vector<SuppressionUse> uses_of_suppressions();

} // namespace reqsan::report
