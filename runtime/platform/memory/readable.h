#pragma once

#include "common/support/range.h"

namespace reqsan {

/// Returns whether the page of this byte can be read now. The function costs a system call and
/// leaves errno alone. A signal handler may call it.
bool is_readable(Address byte);

} // namespace reqsan
