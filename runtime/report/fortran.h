// What reports say differently of Fortran.
#pragma once

#include "core/finding.h"
#include "report/report.h"

namespace reqsan::report {

/// The name that the source has for the procedure of this frame, whatever its language.
std::string source_name_of(const SourceFrame &frame);

/// Changes the hint of a finished report whose buffer may be a Fortran compiler's copy of an
/// argument.
void hint_at_temporary_copy(const core::Finding &finding, Report &report);
} // namespace reqsan::report
