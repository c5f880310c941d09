// The list of live threads, by which one thread, or another process, sees the calls of the others.
#pragma once

#include "common/job/status_page.h"
#include "common/support/function_ref.h"
#include "platform/threads/library_call.h"

namespace reqsan {

/// Threads past RankStatusPage::kMostThreads stay unknown.
void list_this_thread(bool is_programs);
void unlist_this_thread();

/// The child of a fork calls this function, since it has none of the other threads.
void list_only_this_thread();

/// Calls `visit(place, id, calls)`. No thread ends meanwhile, but they all run on.
void for_each_known_thread(FunctionRef<void(std::size_t, int, const ThreadCalls &)> visit);

/// Each thread whose innermost call is this one now counts as outside the library.
void forget_call_in_all_threads(LibraryCall *call);

Address address_of_known_threads();

} // namespace reqsan
