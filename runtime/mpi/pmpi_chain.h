// A PMPI tool that comes after the runtime must also see the calls that the runtime holds back from
// the library. So the tool gets such a call at once, and the call stops when the tool passes it on.
#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

struct HeldCall {
  int result = MPI_SUCCESS;
  /// This flag is false if a tool took the call to the library another way, or did not pass it on.
  bool is_held = true;
};

/// `subject` is the handle or the address that the call frees.
HeldCall pass_down_pmpi_chain(const Call &call, Word subject);

/// Tells whether `call` is a held call that a tool has passed on. If so, it must go no further.
bool stop_held_call(const Call &call, Word subject);

} // namespace reqsan::mpi
