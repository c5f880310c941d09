#include "mpi/pmpi_chain.h"

#include "mpi/library_state.h"

namespace reqsan::mpi {
namespace {

struct Showing {
  const Binding *binding = nullptr; // null once it has come back
  Word subject = 0;
};

constinit thread_local Showing showing;

} // namespace

HeldCall show_to_later_tools(const Call &call, Word subject) {
  if (is_library_code(address_of(call.function))) return {};
  // Directly inside a call of the same function, the tool's would pass the runtime unseen.
  os::LibraryCall scope;
  const os::UnlessFinished at_end(scope, [](const void * /*unused*/) { showing = {}; }, nullptr);
  showing = {&call.binding, subject};
  const int result = call.binding.invoke(call.function, call.arguments);
  return {result, showing.binding == nullptr};
}

bool stop_held_call(const Call &call, Word subject) {
  if (showing.binding != &call.binding || showing.subject != subject) return false;
  showing = {};
  return true;
}

} // namespace reqsan::mpi
