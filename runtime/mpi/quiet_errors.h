#pragma once

namespace reqsan::mpi {

inline void forget_valid_communicator() {}

} // namespace reqsan::mpi
