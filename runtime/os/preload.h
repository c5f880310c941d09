// What the runtime owes to 'reqsan run'.
#pragma once

namespace reqsan::os {

/// This process is about to initialise MPI.
void become_rank();

} // namespace reqsan::os
