// What reports say differently of Fortran.
#pragma once

#include "core/finding.h"
#include "report/report.h"

namespace reqsan::report {

/// The name that the source has for the procedure of this frame, whatever its language.
std::string source_name_of(const SourceFrame &frame);

/// Empty unless the buffer that died may be a copy that a Fortran compiler made of an argument.
/// The report has its traces.
std::string hint_at_temporary_copy(const core::Finding &finding, const Report &report);

} // namespace reqsan::report
