// The hook around each MPI call that does not take the fast lane.
#pragma once

#include "entry/libc/threads.h"
#include "mpi/call.h"
#include "platform/process/process.h"

namespace reqsan::mpi {

/// Tools and language bindings call PMPI_X, and so does the library itself.
enum class Name : std::uint8_t { Public, Profiling };

/// The state of one of a call's two entry points, MPI_X and PMPI_X.
struct EntryPoint {
  Name name;
  std::atomic<void *> next{nullptr}; // the function that it hides, once that has been looked up
  std::atomic<void *> unchecked_next{nullptr}; // replaces `next` if nothing can be checked
};

/// Looks up the function that an entry point hides. It leaves `entry.next` null if the call is to
/// go there unchecked.
void *resolve(const Binding &binding, EntryPoint &entry);

/// Tells whether a call made inside another comes from the library itself, or from a tool that
/// passes the outer call on. Any other nested call comes from a callback of the program's.
bool is_internal(const Binding &binding, Name name, const void *frame);

/// Hands any call to the code for its effect.
int dispatch(const Call &call);

/// `frame` is the frame address of the entry point.
template <int (*kHandle)(const Call &)>
int intercept(const Binding &binding, Name name, void *function, Word *arguments,
              const void *frame) {
  if (is_forked_child() || (LibraryCall::current() != nullptr && is_internal(binding, name, frame)))
      [[unlikely]]
    return binding.invoke(function, arguments);
  entry::adopt_this_thread_once();
  LibraryCall scope({&binding, arguments, frame});
  return kHandle({binding, function, arguments, frame, scope});
}

} // namespace reqsan::mpi
