// Finds the record of a request by the handle that the program holds. Any thread may call these.
#pragma once

#include "mpi/record.h"

namespace reqsan::mpi {

/// Returns the handle to give to the program. It differs from the record's own where that is in use
/// already: libraries share one handle among operations that finish at once, and reuse a handle
/// before the thread that completed it has told ReqSan.
MPI_Request add_request(Record *record);

/// Without a look at the fast lane. No other thread is in an MPI call.
bool is_in_request_table(MPI_Request handle);

/// Null if ReqSan does not know the handle.
Record *find_request(MPI_Request handle);

/// The same, and the handle is forgotten.
Record *take_request(MPI_Request handle);

/// No other thread is in an MPI call.
std::vector<Record *> take_all_requests();

/// Ends the operation of a request that was taken, and of its twins.
void drop_request(Record *record, core::Whereabouts whereabouts = {});

} // namespace reqsan::mpi
