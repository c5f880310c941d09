#include "mpi/requests/leak_check.h"

#include "core/leaks.h"
#include "mpi/communicators/communicators.h"
#include "mpi/library_state.h"
#include "mpi/one_sided/epochs.h"
#include "mpi/requests/request_table.h"

namespace reqsan::mpi {
namespace {

/// Freed and inactive requests are no leak, and neither are those that transfer nothing.
bool is_leak(const Record &record) {
  const CallSpec &spec = record.spec();
  const auto is_real = [&](Parameter peer) {
    return spec.has(peer) && record.arguments()[spec.position(peer)] != MPI_PROC_NULL;
  };
  const bool has_peer = spec.buffers[0].peer != Parameter::none;
  return record.pending && !record.abandoned && !spec.attaches_memory() &&
         (!has_peer || is_real(Parameter::dest) || is_real(Parameter::source) ||
          is_real(Parameter::target_rank));
}

std::vector<const core::Operation *> leaked_among(const std::vector<Record *> &requests,
                                                  const std::vector<Record *> &epochs) {
  std::vector<const core::Operation *> leaked;
  for (const Record *record : requests)
    if (is_leak(*record)) leaked.push_back(record);
  for (const Record *record : epochs)
    if (record->handle == 0 && is_leak(*record)) leaked.push_back(record);
  return leaked;
}

/// In doubt, an operation stays and attached memory goes, since neither can cause a false alarm.
bool ends_with_world(const Record &record) {
  const CallSpec &spec = record.spec();
  if (spec.has(Parameter::comm))
    return is_of_world_model(
        from_word<MPI_Comm>(record.arguments()[spec.position(Parameter::comm)]));
  return spec.attaches_memory() && !spec.has(Parameter::session);
}

void end_operations_if(RecordFilter choose, core::LazyStack stack) {
  const std::vector<Record *> requests = take_requests_if(choose);
  const std::vector<Record *> epochs = take_from_epochs(choose);
  if (stack.is_known())
    core::report_leaks(leaked_among(requests, epochs),
                       has_begun_to_finalise() ? "MPI_Finalize" : "MPI_Session_finalize",
                       stack.get());
  for (Record *record : requests) drop_request(record);
  for (Record *record : epochs) disown(record);
}

} // namespace

void end_all_operations(core::LazyStack stack) {
  end_operations_if([](const Record & /*record*/) { return true; }, stack);
}

void end_operations_of_world(core::LazyStack stack) {
  end_operations_if([](const Record &record) { return ends_with_world(record); }, stack);
}

} // namespace reqsan::mpi
