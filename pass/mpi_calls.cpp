#include "mpi_calls.h"

// The pass does not know which MPI the program will use, so it takes every row.
#define MPI_VERSION 4
#define MPI_SUBVERSION 1
#include "common/calls/call_table.h"

#include <algorithm>

namespace reqsan::pass {
namespace {

constexpr std::initializer_list<const mpi::CallSpec *> kCalls = {
#define REQSAN_CALL(name, ...) &mpi::table::name,
#include "common/calls/calls.def"
#undef REQSAN_CALL
};

} // namespace

const mpi::CallSpec *find_mpi_call(std::string_view symbol) {
  if (symbol.starts_with("PMPI")) symbol.remove_prefix(1);
  // Open MPI 4 has the persistent collectives under this prefix.
  const bool is_extension = symbol.starts_with("MPIX_");
  if (!is_extension && !symbol.starts_with("MPI_")) return nullptr;
  const auto stem = [](std::string_view name) { return name.substr(name.find('_')); };
  for (const mpi::CallSpec *call : kCalls)
    if (stem(symbol) == stem(call->name))
      return !is_extension || call->effect == mpi::Effect::PostsPersistent ? call : nullptr;
  return nullptr;
}

bool is_buffer_argument(const mpi::CallSpec &call, unsigned position) {
  if (position >= call.arity) return false;
  const mpi::Parameter parameter = call.parameters[position];
  return mpi::info_of(parameter).role == mpi::Role::Array ||
         std::ranges::any_of(
             call.buffers, [&](const mpi::BufferRule &rule) { return rule.address == parameter; });
}

} // namespace reqsan::pass
