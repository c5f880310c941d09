#include "os/preload.h"

namespace reqsan::os {

void become_rank() {}

} // namespace reqsan::os
