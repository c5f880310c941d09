#include "mpi/pmpi_chain.h"

#include "mpi/library_state.h"

namespace reqsan::mpi {

HeldCall pass_down_pmpi_chain(const Call &call, Word subject) {
  if (is_library_code(address_of(call.function))) return {};
  // Without a scope between them, the tool's call would be taken for the outer one, and go unseen.
  LibraryCall scope;
  const UnlessFinished at_end(
      scope, [](const void * /*unused*/) { this_thread.call_in_chain = {}; }, nullptr);
  this_thread.call_in_chain = {&call.binding, subject};
  const int result = call.binding.invoke(call.function, call.arguments);
  return {result, this_thread.call_in_chain.binding == nullptr};
}

bool stop_held_call(const Call &call, Word subject) {
  if (this_thread.call_in_chain.binding != &call.binding ||
      this_thread.call_in_chain.subject != subject)
    return false;
  this_thread.call_in_chain = {};
  return true;
}

} // namespace reqsan::mpi
