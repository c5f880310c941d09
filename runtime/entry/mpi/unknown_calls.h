// A newer MPI keeps the name of its library, and so runs under a runtime that was built for an
// older one. The calls that it has gained would post and complete operations unseen.
#pragma once

#include <optional>
#include <string>

namespace reqsan::mpi {

struct UnknownCall {
  const char *name;
  std::string module; // the module that uses the call
};

/// Finds a call of the table that this build lacks, but the library has and the program uses.
std::optional<UnknownCall> find_unknown_call();

} // namespace reqsan::mpi
