// The ways in which a process leaves. After an error, each ends with ReqSan's exit code.
#pragma once

#include "common/support/function_ref.h"

namespace reqsan::entry {

/// Registers the exit handlers, once, as the process starts.
void watch_exits();

/// `exec` replaces the program, or sets errno and returns. The child of a vfork may call this.
int leave_by_exec(FunctionRef<int()> exec);

} // namespace reqsan::entry
