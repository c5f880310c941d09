// Finds the record of a request by the program's handle. Any thread may call these functions.
#pragma once

#include "base/thread_state.h"
#include "mpi/record.h"

namespace reqsan::mpi {

/// Returns the handle to give to the program. It differs from the record's own where that is in use
/// already: libraries share one handle among operations that finish at once, and reuse a handle
/// before the thread that completed it has told ReqSan.
MPI_Request add_request(Record *record);

// The count and the searches leave out the fast lane, and hold only without concurrent calls.
inline constinit std::ptrdiff_t requests_in_table = 0;
bool search_request_table(MPI_Request handle);
inline bool is_in_request_table(MPI_Request handle) {
  return requests_in_table != 0 && search_request_table(handle);
}

/// With concurrent calls, a thread claims a request before a call that may free it. The library may
/// reuse the handle at once, and then other threads must not take the old record for theirs. The
/// result is false if there is no record, or another thread has claimed it. A fiber may change
/// threads during the call, so the later steps take the number of the thread that claimed.
bool claim_request(MPI_Request handle);
void unclaim_request(MPI_Request handle, std::uint32_t claimant);

/// Returns null if ReqSan does not know the handle, or another thread has claimed it.
Record *find_request(MPI_Request handle, std::uint32_t claimant = thread_number());

/// Works like find_request(), but also removes the record from the table.
Record *take_request(MPI_Request handle, std::uint32_t claimant = thread_number());

/// Ignores claims, since some threads mark partitions ready while another waits for the request.
Record *find_partitioned_request(MPI_Request handle);

/// Visits every record. If another thread may be calling MPI, requests_are_shared() must hold.
void for_each_request(RecordVisitor visit);

/// Takes the same-handle lists whose records are all chosen, and the chosen single records. No
/// other thread may be using them.
std::vector<Record *> take_requests_if(RecordFilter choose);

/// Ends the operation of a request that was taken, and of its same-handle list.
void drop_request(Record *record, core::LazyStack stack = {});

} // namespace reqsan::mpi
