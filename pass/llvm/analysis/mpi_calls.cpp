#include "pass/llvm/analysis/mpi_calls.h"

#include <algorithm>

namespace reqsan::pass {

bool is_buffer_argument(const mpi::CallSpec &call, unsigned position) {
  if (position >= call.arity) return false;
  const mpi::Parameter parameter = call.parameters[position];
  return mpi::info_of(parameter).role == mpi::Role::Array ||
         std::ranges::any_of(
             call.buffers, [&](const mpi::BufferRule &rule) { return rule.address == parameter; });
}

} // namespace reqsan::pass
