// Where a program may or may not come to use MPI, only a process that outlasts it can say that
// nothing was checked.
#pragma once

#include "common/support/words.h"

#include <filesystem>

namespace reqsan::tools {

/// Runs the program as a child, and passes signals on to it. It ends as the child does, or as a
/// rank did whose error the child has hidden. Warns if no descendant initialised MPI through the
/// runtime. Throws CannotRun.
[[noreturn]] void supervise(const std::filesystem::path &file, const Words &command);

} // namespace reqsan::tools
