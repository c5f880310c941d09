// The one hook around every call.
#pragma once

#include "entry/libc/threads.h"
#include "mpi/call.h"
#include "platform/process/process.h"

namespace reqsan::mpi {

/// Tools and language bindings call PMPI_X, and so does the library itself.
enum class Name : std::uint8_t { Public, Profiling };

/// What tells the two entry points of a call apart.
struct EntryPoint {
  Name name;
  std::atomic<void *> next{nullptr}; // the function that it hides, once that has been looked up
  std::atomic<void *> unchecked_next{nullptr}; // in its place, where nothing can be checked
};

/// Looks up the function that an entry point hides. It leaves `entry.next` null if the call is to
/// go there unchecked.
void *resolve(const Binding &binding, EntryPoint &entry);

/// Whether a call made inside another is the library's own business, or a tool's passing the outer
/// call on. Any other comes from a callback of the program's.
bool is_internal(const Binding &binding, Name name, const void *frame);

/// Hands any call to the code for its effect.
int dispatch(const Call &call);

/// `frame` is the entry point's.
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
