#pragma once

#include "common/reports/report.h"
#include "core/finding.h"

namespace reqsan::report {

/// Says what was found, and how to mend it. publish() fills in the process later.
Report put_into_words(const core::Finding &finding);

} // namespace reqsan::report
