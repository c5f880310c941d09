// The one hook that every MPI call passes.
#pragma once

#include "mpi/thread_context.h"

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

/// Enters the call in the thread's state, and hands it to `kHandle`. `frame` is the frame address
/// of the entry point. See Call for `context`.
template <auto kHandle, bool kNeedsSite = false>
[[gnu::always_inline]] inline int intercept(const Binding &binding, void *function, Word *arguments,
                                            const void *frame, ThreadContext *context,
                                            LibraryCall *outer) {
  Site *site = nullptr;
  if (kNeedsSite || (outer == nullptr && frames::has_frame_records())) {
    site = &(context != nullptr ? *context : thread_context()).sites.find(frame);
    if (site == nullptr) __builtin_unreachable();
    if (frames::has_frame_records()) frames::check_frame_records(frame, site->frames);
  }
  LibraryCall scope({&binding, arguments, frame}, outer);
  return kHandle({binding, function, arguments, frame, scope, context, site});
}

/// Leads any call to intercept(), unless it is to go unchecked.
int intercept_any(const Binding &binding, const EntryPoint &entry, Word *arguments,
                  const void *frame);

} // namespace reqsan::mpi
