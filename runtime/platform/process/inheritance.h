// The variables that bring ReqSan to another process. Tests replace or clear the environment, and
// so these are put back where a program is started.
#pragma once

#include "common/support/function_ref.h"

#include <string>
#include <vector>

namespace reqsan {

/// Remembers the variables as the process starts. There are none unless the runtime was preloaded
/// by 'reqsan run' or 'reqsan check'.
void note_inheritance();
bool has_inheritance();

/// Returns each variable as NAME=value. A list has ReqSan's item, and then this process's items.
std::vector<std::string> inherited_settings();

// The child of a vfork may call these, since they use only the stack. `environment` may be null.

/// Returns whether with_inheritance() would change anything.
bool lacks_inheritance(char *const *environment);

/// Calls `use` with the environment, to which it adds the variables that it lacks, and ReqSan's
/// items in its lists. An environment with an empty REQSAN_CHECK is passed on unchanged.
int with_inheritance(char *const *environment, FunctionRef<int(char *const *)> use);

} // namespace reqsan
