// Handles for requests whose own handle is not unique. Each is a generalized request that is
// complete already. It is swapped for the real handle around every call, so it can be used again.
#pragma once

#include "mpi/record.h"

#include <optional>

namespace reqsan::mpi {

/// None if the pool is used up.
std::optional<MPI_Request> lend_stand_in(Record *record);

inline constinit std::atomic<bool> stand_ins_exist{false};

// These return null for a handle that is not a stand-in in use.
Record *record_behind(MPI_Request handle);
Record *return_stand_in(MPI_Request handle);

std::vector<Record *> return_all_stand_ins();

/// Gives the unused ones back to the library, before it shuts down.
void close_stand_in_pool();

/// The handle that the library knows this request by.
inline MPI_Request real_handle(MPI_Request handle) {
  const Record *record = record_behind(handle);
  return record != nullptr ? record->request() : handle;
}

} // namespace reqsan::mpi
