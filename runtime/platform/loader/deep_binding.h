#pragma once

#include "platform/loader/modules.h"

namespace reqsan {

/// Points the module's references to intercepted functions at the runtime, wherever the call then
/// ends up in the same function. `scope` is the handle that the module looks its symbols up in
/// first. The result is false if a reference could not be changed.
bool rebind_to_runtime(const Module &module, void *scope);

} // namespace reqsan
