#pragma once

#include "mpi/header.h"

#include <array>

namespace reqsan::mpi {

/// While this lives, an error in one of ReqSan's own queries is returned, and neither ends the job
/// nor runs the program's handler. Where calls may overlap it does nothing, since the handlers that
/// it swaps are shared by all threads.
class QuietErrors {
public:
  QuietErrors();
  QuietErrors(const QuietErrors &) = delete;
  QuietErrors &operator=(const QuietErrors &) = delete;
  ~QuietErrors();

private:
  struct Swap {
    MPI_Comm comm;
    MPI_Errhandler handler;
  };

  std::array<Swap, 2> swaps_;
};

/// Whether the library would take this communicator. The program may be testing its error handling.
bool is_valid(MPI_Comm comm);

/// A communicator is being freed.
void forget_valid_communicator();

} // namespace reqsan::mpi
