// An MPI library that moves no data, but treats handles as real ones do. A send of one element
// finishes at once, and all such sends share a handle. A freed handle goes to the very next request.
// Any thread may call it, and it throws at a handle that it does not know.
#pragma once

#include <functional>

#include <mpi.h>

namespace fake_mpi {

inline constexpr MPI_Request kSharedHandle = 0x6c000001;

/// The request's operation ends with this result. A wait for all of its requests needs no such call.
void finish(MPI_Request request, int result = MPI_SUCCESS);

/// This thread's next wait, test or flush runs `action` last, when it has freed its requests.
void before_next_return(std::function<void()> action);

/// The library refuses new requests while it has this many.
void limit_requests(std::size_t most);
std::size_t live_requests();

} // namespace fake_mpi
