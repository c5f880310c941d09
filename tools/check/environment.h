// This file sets up the environment that brings ReqSan to every MPI job under 'reqsan check'.
#pragma once

#include "check/run_folder.h"

namespace reqsan::tools {

/// Returns the report_dir of the caller's REQSAN_OPTIONS, or an empty path. Throws if they have a
/// mistake.
std::filesystem::path callers_report_dir();

/// Changes this process's environment. With `takes_report_dir`, the folder stands in for the
/// caller's report_dir.
void prepare_environment(const RunFolder &folder, bool takes_report_dir);

} // namespace reqsan::tools
