// What reports say differently of Fortran.
#pragma once

#include "common/reports/report.h"
#include "core/finding.h"

namespace reqsan::report {

bool came_from_fortran(const Stack *stack);

/// Changes the hint of a finished report if its buffer may be a Fortran compiler's temporary copy.
void hint_at_temporary_copy(const core::Finding &finding, Report &report);

} // namespace reqsan::report
