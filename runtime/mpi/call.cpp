// What core/ and report/ may ask about an MPI operation.
#include "mpi/call.h"

#include "common/support/output.h"
#include "mpi/datatypes/datatypes.h"
#include "mpi/requests/freed_requests.h"

namespace reqsan::mpi {
namespace {

/// Empty for what a reader has no use for.
std::string spell(Parameter parameter, Word value) {
  switch (info_of(parameter).role) {
  case Role::Buffer:
    if (from_word<void *>(value) == MPI_IN_PLACE) return "MPI_IN_PLACE";
    if (from_word<void *>(value) == MPI_BOTTOM) return "MPI_BOTTOM";
    [[fallthrough]];
  case Role::Array:
    return format("%#lx", value);
  case Role::Datatype:
    return name_of_datatype(from_word<MPI_Datatype>(value));
  case Role::Rank:
    if (value == MPI_PROC_NULL) return "MPI_PROC_NULL";
    if (value == MPI_ROOT && parameter == Parameter::root) return "MPI_ROOT";
    return value == MPI_ANY_SOURCE ? "MPI_ANY_SOURCE" : format("%ld", value);
  case Role::Tag:
    return value == MPI_ANY_TAG ? "MPI_ANY_TAG" : format("%ld", value);
  case Role::Number:
    return format("%ld", value);
  default:
    return parameter == Parameter::newcomm ? format("%#lx", value) : "";
  }
}

std::vector<core::Argument> describe(const core::Posting &posting) {
  const CallSpec &spec = static_cast<const Binding *>(posting.call)->spec;
  std::vector<core::Argument> arguments;
  for (std::size_t i = 0; i < spec.arity && i < posting.arguments.size(); ++i) {
    const ParameterInfo &info = info_of(spec.parameters[i]);
    std::string value = spell(spec.parameters[i], posting.arguments[i]);
    const bool is_pointer =
        info.role == Role::Buffer || info.role == Role::Array || info.role == Role::Result;
    if (!value.empty())
      arguments.push_back({info.name, std::move(value), is_pointer ? posting.arguments[i] : 0});
  }
  return arguments;
}

} // namespace

constinit const core::Library library{"MPI", describe, confirm_freed_request_pending};

} // namespace reqsan::mpi
