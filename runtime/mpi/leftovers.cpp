#include "mpi/leftovers.h"

#include "core/leaks.h"
#include "mpi/epochs.h"
#include "mpi/requests.h"

namespace reqsan::mpi {
namespace {

/// Freed and inactive requests are no leak, and neither are those that transfer nothing.
bool is_leak(const Record &record) {
  const CallSpec &spec = record.spec();
  const auto is_real = [&](Parameter peer) {
    return spec.has(peer) && record.arguments()[spec.position(peer)] != MPI_PROC_NULL;
  };
  const bool has_peer = spec.buffers[0].peer != Parameter::none;
  return record.pending && !record.abandoned && spec.effect < Effect::CreatesWindow &&
         (!has_peer || is_real(Parameter::dest) || is_real(Parameter::source) ||
          is_real(Parameter::target_rank));
}

std::vector<const core::Operation *> leaked_among(const std::vector<Record *> &requests,
                                                  const std::vector<Record *> &epochs) {
  std::vector<const core::Operation *> leaked;
  for (const Record *first : requests)
    for (const Record *record = first; record != nullptr; record = record->twin)
      if (is_leak(*record)) leaked.push_back(record);
  for (const Record *record : epochs)
    if (record->handle == 0 && is_leak(*record)) leaked.push_back(record);
  return leaked;
}

} // namespace

void end_leftovers(core::Whereabouts whereabouts) {
  const std::vector<Record *> requests = take_all_requests();
  const std::vector<Record *> epochs = take_all_epochs();
  if (whereabouts.are_known())
    core::report_leaks(leaked_among(requests, epochs), whereabouts.stack());
  for (Record *record : requests) drop_request(record);
  for (Record *record : epochs) disown(record);
}

} // namespace reqsan::mpi
