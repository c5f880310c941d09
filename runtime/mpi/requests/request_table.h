// Finds the record of a request by the handle that the program holds. Any thread may call these.
#pragma once

#include "base/thread_state.h"
#include "mpi/record.h"

namespace reqsan::mpi {

/// Returns the handle to give to the program. It differs from the record's own where that is in use
/// already: libraries share one handle among operations that finish at once, and reuse a handle
/// before the thread that completed it has told ReqSan.
MPI_Request add_request(Record *record);

// These leave out the fast lane, and hold only while calls do not overlap.
inline constinit std::ptrdiff_t requests_in_table = 0;
bool search_request_table(MPI_Request handle);
inline bool is_in_request_table(MPI_Request handle) {
  return requests_in_table != 0 && search_request_table(handle);
}

/// Where calls may overlap, a thread claims a request before a call that may free it. The library
/// may reuse the handle at once, and then other threads must not take the old record for theirs.
/// False if there is no record, or another thread has claimed it. A fiber may move to another
/// thread during the call, so the later steps take the number of the thread that claimed.
bool claim_request(MPI_Request handle);
void unclaim_request(MPI_Request handle, std::uint32_t claimant);

/// Null if ReqSan does not know the handle, or another thread has claimed it.
Record *find_request(MPI_Request handle, std::uint32_t claimant = thread_number());

/// The same, and the handle is forgotten.
Record *take_request(MPI_Request handle, std::uint32_t claimant = thread_number());

/// Whoever has claimed it. Such a request is marked ready by some threads while another waits.
Record *find_partitioned_request(MPI_Request handle);

/// Changes nothing. While another thread calls MPI, it needs requests_are_shared().
void for_each_request(RecordVisitor visit);

/// Takes those that are chosen along with all their same-handle lists. No other thread is using
/// them.
std::vector<Record *> take_requests_if(RecordFilter choose);

/// Ends the operation of a request that was taken, and of its same-handle list.
void drop_request(Record *record, core::LazyStack stack = {});

} // namespace reqsan::mpi
