// Most operations are sends and receives of contiguous bytes that are completed before eight more
// are posted. Where calls do not overlap, those reuse ready-made records, and pass by the request
// table and the shards of the buffer index. Whatever else happens to one moves it there first.
#pragma once

#include "mpi/intercept.h"
#include "mpi/record.h"

#include <optional>

namespace reqsan::mpi::fast_lane {

constexpr bool serves(const CallSpec &spec) {
  return spec.effect == Effect::PostsTransfer && spec.is_plain_transfer;
}

/// The result of the call; none if it has not been made, because it needs the general way.
std::optional<int> post(const Binding &binding, const EntryPoint &entry, const Word *arguments,
                        const void *frame);

/// The library has freed this request. False if it is not in the lane.
bool complete(MPI_Request handle, core::Whereabouts whereabouts);

/// The record of this request if it was in the lane, which it has now left.
Record *take(MPI_Request handle);

std::vector<Record *> take_all();

} // namespace reqsan::mpi::fast_lane
