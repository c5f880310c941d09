// The hook around every call: decides whose call it is, and hands it to the code for its effect.
#include "mpi/call.h"

#include "mpi/completion.h"
#include "mpi/datatypes.h"
#include "mpi/epochs.h"
#include "mpi/freed_requests.h"
#include "mpi/persistent.h"
#include "mpi/posting.h"
#include "mpi/session.h"
#include "os/next_symbol.h"
#include "os/process.h"
#include "os/threads.h"
#include "support/output.h"

namespace reqsan::mpi {
namespace {

constinit thread_local const Binding *innermost_binding = nullptr;

[[gnu::noinline]] void *find_next(const Binding &binding, Name name, std::atomic<void *> &next) {
  return os::find_next(format("%s%s", name == Name::Profiling ? "P" : "", binding.name).c_str(),
                       next);
}

/// Whether a call made inside another is the library's own business, or a tool's passing the outer
/// call on. Any other comes from a callback of the program's. In doubt, a post is ignored and a
/// completion is honoured, since neither can cause a false alarm.
bool is_internal(const Binding &binding, Name name, Address return_address) {
  if (binding.spec.effect == Effect::FreesDatatype) return false;
  const bool from_library = is_library_code(return_address);
  if (binding.spec.posts()) return name == Name::Profiling || from_library;
  return name == Name::Profiling && (from_library || &binding == innermost_binding);
}

int dispatch(Call &call) {
  switch (call.spec().effect) {
  case Effect::Blocks:
    return call.forward();
  case Effect::PostsRequest:
  case Effect::PostsTransfer:
  case Effect::PostsPersistent:
  case Effect::PostsPartitioned:
  case Effect::PostsAccess:
  case Effect::PostsAccessRequest:
  case Effect::PostsSplit:
  case Effect::CreatesWindow:
  case Effect::AttachesToWindow:
  case Effect::AttachesBuffer:
    return post(call);
  case Effect::Completes:
    return wait_or_test(call);
  case Effect::Inspects:
    return inspect(call);
  case Effect::UsesRequest:
    return use_request(call);
  case Effect::FreesRequest:
    return free_request(call);
  case Effect::Starts:
    return start(call);
  case Effect::MarksReady:
    return mark_ready(call);
  case Effect::TestsPartition:
    return test_partition(call);
  case Effect::Synchronises:
  case Effect::FreesWindow:
  case Effect::DetachesFromWindow:
  case Effect::DetachesBuffer:
  case Effect::EndsSplit:
    return end_epoch(call);
  case Effect::Initialises:
    return initialise(call);
  case Effect::Finalises:
    return finalise(call);
  case Effect::Disconnects:
    return disconnect(call);
  case Effect::FreesDatatype:
    if (const auto *type = call.get<const MPI_Datatype *>(Parameter::handle))
      forget_datatype(*type);
    [[fallthrough]];
  case Effect::FreesCommunicator:
    // A request that is held back must not delay the object's attribute callbacks.
    if (!call.is_nested()) reap_freed_requests();
    break;
  }
  return call.forward();
}

} // namespace

int intercept(const Binding &binding, Name name, std::atomic<void *> &next, Word *arguments,
              const void *frame) {
  void *function = next.load(std::memory_order_relaxed);
  if (function == nullptr) [[unlikely]]
    function = find_next(binding, name, next);
  const os::Frame caller = os::Frame::above(frame);
  if (os::is_forked_child() || (os::LibraryCall::current() != nullptr &&
                                is_internal(binding, name, caller.return_address))) [[unlikely]]
    return binding.invoke(function, arguments);

  os::adopt_this_thread_once();
  Call call{binding, function, arguments, caller};
  const Binding *outer_binding = std::exchange(innermost_binding, &binding);
  const int result = dispatch(call);
  innermost_binding = outer_binding;
  return result;
}

} // namespace reqsan::mpi
