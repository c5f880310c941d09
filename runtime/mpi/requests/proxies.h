// A proxy request is the program's handle for a request whose own is not unique. It is a complete
// generalized request, which is swapped for the real handle around every call, and so is reusable.
#pragma once

#include "mpi/record.h"

#include <optional>

namespace reqsan::mpi {

/// Tells whether a record is still filed under this handle, which the library may have freed.
using IsFiled = bool (*)(MPI_Request);

/// Returns no handle if the pool is used up or closed.
std::optional<MPI_Request> take_proxy(Record *record, IsFiled is_filed);

inline constinit std::atomic<bool> proxies_exist{false};

// These two functions return null for a handle that is not a proxy in use.
Record *record_behind(MPI_Request handle);
Record *return_proxy(MPI_Request handle);

std::vector<Record *> return_proxies_if(RecordFilter choose);
void for_each_behind_proxies(RecordVisitor visit);

/// Gives the spare proxies of a thread that is about to end to the other threads.
void release_proxies_of_this_thread();

/// Stops handing out proxies before the library shuts down. `frees_unused` frees the idle ones.
void close_proxy_pool(bool frees_unused);

/// Resets the pool after the library has shut down, since the library may start again.
void forget_proxies();

/// The handle that the library knows this request by. Programs get away with waiting twice for a
/// shared handle, so a proxy that is no longer in use stands for MPI_REQUEST_NULL.
MPI_Request real_handle(MPI_Request handle);

} // namespace reqsan::mpi
