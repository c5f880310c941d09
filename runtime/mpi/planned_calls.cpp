#include "mpi/planned_calls.h"

namespace reqsan::mpi {

[[gnu::noinline]] int planned::ask_verdicts(LibraryCall &scope, void *function, Site &site) {
  Call call = Call::in(scope, function);
  call.known_site = &site;
  return call.spec().posts() ? mpi::post(call) : use_buffers(call);
}

[[gnu::flatten]] int handle_by_plans(const Call &call) {
  return planned::take_steps<Effort::Thorough>(Call(call), site_of(call), planned::kNoQuickRow);
}

} // namespace reqsan::mpi
