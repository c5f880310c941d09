// Handles for requests whose own handle is not unique. Each is a generalized request that is
// complete already. It is swapped for the real handle around every call, so it can be used again.
#pragma once

#include "mpi/record.h"

#include <optional>

namespace reqsan::mpi {

/// Whether a record is still filed under this handle, which the library may have freed.
using IsFiled = bool (*)(MPI_Request);

/// None if the pool is used up.
std::optional<MPI_Request> take_proxy(Record *record, IsFiled is_filed);

inline constinit std::atomic<bool> proxies_exist{false};

// These return null for a handle that is not a proxy in use.
Record *record_behind(MPI_Request handle);
Record *return_proxy(MPI_Request handle);

std::vector<Record *> return_proxies_if(RecordFilter choose);
void for_each_behind_proxies(RecordVisitor visit);

/// The thread is about to end, so its spare proxies go to the others.
void release_proxies_of_this_thread();

/// The library is about to shut down. No more are lent, and with `frees_unused` the pool is freed.
void close_proxy_pool(bool frees_unused);

/// The library has shut down. If it starts again, so does the pool.
void forget_proxies();

/// The handle that the library knows this request by. Programs get away with waiting twice for a
/// shared handle, so a proxy that is no longer in use stands for MPI_REQUEST_NULL.
MPI_Request real_handle(MPI_Request handle);

} // namespace reqsan::mpi
