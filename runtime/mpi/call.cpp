// What the layers below may ask about an MPI call.
#include "mpi/call.h"

#include "checks/late_writes/late_writes.h"
#include "common/support/output.h"
#include "mpi/buffers_of_call.h"
#include "mpi/datatypes/datatypes.h"
#include "mpi/requests/freed_requests.h"
#include "platform/loader/next_symbol.h"

namespace reqsan::mpi {
namespace {

/// Returns an empty string for an argument that is of no use to the reader of a report.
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

late_writes::Progress progress_of(Word request) {
  using late_writes::Progress;
  int is_over = 0;
  int was_cancelled = 0;
  MPI_Status status{};
  if (REQSAN_NEXT(PMPI_Request_get_status)(from_word<MPI_Request>(request), &is_over, &status) !=
      MPI_SUCCESS)
    return Progress::Finished;
  if (is_over == 0) return Progress::Pending;
  REQSAN_NEXT(PMPI_Test_cancelled)(&status, &was_cancelled);
  return was_cancelled != 0 ? Progress::Cancelled : Progress::Finished;
}

} // namespace

int forward_over_dead_buffers(LibraryCall &scope, void *function, const void *frame) {
  const CallSite &site = scope.site();
  const Call call{*static_cast<const Binding *>(site.function), function,
                  const_cast<Word *>(site.arguments), frame, scope};
  const auto own_writes = [&] {
    std::vector<core::Footprint> footprints;
    const RecordPointer record = record_of(call);
    for (const core::Buffer &buffer : record->buffers)
      if (buffer.use.writes) footprints.push_back(buffer.use.footprint);
    return footprints;
  };
  const Binding &binding = call.binding;
  return late_writes::watch_call({binding, binding.invoke, call.function, call.arguments,
                                  binding.pointee_sizes.data(), call.frame, call.is_nested(),
                                  own_writes, to_word(MPI_REQUEST_NULL), progress_of});
}

constinit const core::Library library{"MPI", describe, confirm_freed_request_pending};

} // namespace reqsan::mpi
