// Runs the command of 'reqsan check' to its end, or stops it.
#pragma once

#include "check/run_folder.h"
#include "common/support/words.h"

namespace reqsan::tools {

/// Returns the command's exit code as a shell would give it. If a signal stops it, the folder gets
/// that gap. Throws CannotRun.
int run_command(const std::filesystem::path &file, const Words &command, RunFolder &folder);

} // namespace reqsan::tools
