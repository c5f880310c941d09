#include "incidents/clues.h"

#include "mpi/buffers_of_call.h"
#include "mpi/datatypes/contract_types.h"

namespace reqsan::incidents {
namespace {

void test(Clues &clues, const core::Buffer &buffer, bool is_current) {
  const Address address = clues.fault.address.value_or(0);
  if (!buffer.use.footprint.intersects({address, address + 1})) return;
  if (clues.hit && !buffer.death()) return;
  clues.hit = {buffer.operation().posting.call, buffer.use.argument, buffer.hull(), is_current};
  if (buffer.death()) clues.hit->death = *buffer.death();
}

void search_without_queries(Clues &clues, const mpi::Call &call) {
  const Address address = clues.fault.address.value_or(0);
  for (const mpi::BufferRule &rule : call.spec().buffers) {
    if (rule.extent != mpi::Extent::Elements || rule.count == mpi::Parameter::none) continue;
    const core::Footprint bytes =
        mpi::use_by_contract(call[rule.address], call[rule.count], call[rule.type], 0).footprint;
    if (bytes.intersects({address, address + 1}))
      clues.hit = {&call.binding, mpi::info_of(rule.address).name, bytes.hull(), true};
  }
}

} // namespace

void search_current_call(Clues &clues) {
  if (!clues.call || clues.call->binding->spec.most_buffers == 0) return;
  LibraryCall scope;
  const mpi::Call call{*clues.call->binding, nullptr, clues.call->arguments.data(),
                       clues.call->frame, scope};
  if (!may_query_library_in_crash()) {
    clues.were_buffers_searched = false;
    search_without_queries(clues, call);
    return;
  }
  const mpi::RecordPointer record = mpi::record_of(call);
  for (const core::Buffer &buffer : record->buffers) test(clues, buffer, true);
}

void search_pending(Clues &clues) {
  for_each_pending([&](const core::Operation &operation) {
    for (const core::Buffer &buffer : operation.buffers) test(clues, buffer, false);
  });
}

} // namespace reqsan::incidents
