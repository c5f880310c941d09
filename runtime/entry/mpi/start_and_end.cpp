#include "mpi/library_state.h"

#include "common/job/status_page.h"
#include "core/tally.h"
#include "entry/libc/threads.h"
#include "entry/mpi/abi_check.h"
#include "incidents/watchdog.h"
#include "mpi/communicators/communicators.h"
#include "mpi/datatypes/datatypes.h"
#include "mpi/one_sided/library_memory.h"
#include "mpi/requests/fast_lane.h"
#include "mpi/requests/freed_requests.h"
#include "mpi/requests/leak_check.h"
#include "mpi/requests/proxies.h"
#include "mpi/requests/request_table.h"
#include "platform/loader/modules.h"
#include "platform/loader/next_symbol.h"
#include "platform/process/process.h"
#include "platform/signals/fatal_signals.h"
#include "report/job.h"
#include "report/reporter.h"

#include <pthread.h>
#include <unistd.h>

namespace reqsan::mpi {
namespace {

constinit std::atomic<Address> library_begin{0};
constinit std::atomic<Address> library_end{0};
constinit std::atomic<int> thread_level{MPI_THREAD_SINGLE};
constinit std::atomic<bool> world_is_up{false};
constinit std::atomic<pid_t> finalising_thread{0};
constinit std::atomic<int> open_sessions{0};
// The world and the sessions, from before their initialisation on. The library runs while there are
// any. The mutex keeps it from starting afresh while the runtime tidies up after its last run.
constinit std::atomic<int> users{0};
constinit pthread_mutex_t users_mutex = PTHREAD_MUTEX_INITIALIZER;
constinit thread_local bool is_mpi_main_thread = false;

[[gnu::noinline]] bool is_called_by_library() {
  for (const core::Stack *frame = os::capture_stack(REQSAN_CALLER); frame != nullptr;
       frame = frame->callee)
    if (is_library_code(frame->return_address)) return true;
  return false;
}

void abort_job(int exit_code) {
  if (os::try_find_next("PMPI_Abort") == nullptr || !library_is_up()) return;
  if (finalising_thread != 0 && finalising_thread != gettid()) return; // its world may be gone
  locate_library();
  int level = MPI_THREAD_SINGLE;
  REQSAN_NEXT(PMPI_Query_thread)(&level);
  // With threads, MPICH's MPI_Abort takes the lock that a caller inside the library may hold.
  if (level != MPI_THREAD_MULTIPLE || !is_called_by_library())
    REQSAN_NEXT(PMPI_Abort)(MPI_COMM_WORLD, exit_code);
}

// Also where the program's calls do not pass through the runtime, but the library's annotations do.
[[gnu::constructor]] void offer_abort() { report::abort_with(abort_job); }

void join_world() {
  int rank = 0;
  int size = 0;
  int level = MPI_THREAD_SINGLE;
  REQSAN_NEXT(PMPI_Comm_rank)(MPI_COMM_WORLD, &rank);
  REQSAN_NEXT(PMPI_Comm_size)(MPI_COMM_WORLD, &size);
  REQSAN_NEXT(PMPI_Query_thread)(&level);
  thread_level = level;
  world_is_up = true;
  report::join_job(rank, size);
  MPI_Comm parent = MPI_COMM_NULL;
  REQSAN_NEXT(PMPI_Comm_get_parent)(&parent);
  if (parent != MPI_COMM_NULL) note_valid_communicator(parent);
}

bool is_about_a_session(const Call &call) {
  return std::string_view(call.binding.name).starts_with("MPI_Session");
}

void add_user() {
  pthread_mutex_lock(&users_mutex);
  ++users;
  pthread_mutex_unlock(&users_mutex);
}

/// After the last user the library has shut down, and no handle of this run means anything.
/// Callbacks may complete requests during the call, so what is left is known only now.
void remove_user(bool is_world, core::Whereabouts whereabouts) {
  pthread_mutex_lock(&users_mutex);
  // The world may have been initialised out of the runtime's sight.
  if (users > 0) --users;
  if (users == 0) {
    incidents::dismiss_watchdog();
    end_leftovers(whereabouts);
    forget_stand_ins();
    forget_derived_datatypes();
    forget_all_communicators();
    forget_window_memory();
  } else if (is_world) {
    end_leftovers_of_world(whereabouts);
  }
  pthread_mutex_unlock(&users_mutex);
}

int end_session(const Call &call) {
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 40100000
  constexpr bool kMayFreeRequests = false; // the end of an earlier session has taken it apart
#else
  constexpr bool kMayFreeRequests = true;
#endif
  // All kinds of handle are ints in MPICH, and pointers in Open MPI.
  const auto *session = call.get<const MPI_Comm *>(Parameter::handle);
  if (session == nullptr || open_sessions == 0) return call.forward();
  const MPI_Comm before = *session;
  if (users == 1) close_stand_in_pool(kMayFreeRequests);
  const int result = call.forward();
  // A session that has ended has a null handle. MPICH may return MPI_SUCCESS for a failure too.
  if (result != MPI_SUCCESS || *session == before) return result;
  --open_sessions;
  remove_user(false, call.whereabouts());
  return result;
}

} // namespace

int initialise(const Call &call) {
  os::become_rank();
  report::start_rank();
  insist_on_right_library();
  locate_library();
  os::show_board();
  incidents::start_watchdog();
  os::regain_fatal_signals();
  add_user();
  const int result = call.forward();
  os::regain_fatal_signals();
  if (result != MPI_SUCCESS) {
    --users;
    return result;
  }
  is_mpi_main_thread = true;
  const bool was_first = !report::has_joined_job();
  if (is_about_a_session(call)) {
    ++open_sessions;
    report::join_job(std::nullopt, std::nullopt);
  } else {
    join_world();
  }
  os::show_board();
  // Each session has a thread level of its own.
  core::calls_may_overlap =
      !was_first || is_about_a_session(call) || thread_level == MPI_THREAD_MULTIPLE;
  for (Record *record : fast_lane::take_all()) add_request(record);
  return result;
}

int finalise(const Call &call) {
  // The library refuses a second call, and the sessions are none of its business.
  if (!world_is_up && users != 0) return call.forward();
  release_freed_requests();
  if (users <= 1) close_stand_in_pool(world_is_up);
  finalising_thread = gettid();
  const int result = call.forward();
  world_is_up = false;
  thread_level = MPI_THREAD_SINGLE; // each session has its own
  core::calls_may_overlap = true;   // as before MPI was up
  remove_user(true, result == MPI_SUCCESS ? call.whereabouts() : core::Whereabouts{});
  return result;
}

int disconnect(const Call &call) {
  // These calls wait until nothing refers to their communicators.
  if (!call.is_nested()) release_freed_requests();
  if (is_about_a_session(call)) return end_session(call);
  forget_communicator_freed_by(call);
  return call.forward();
}

void locate_library() {
  if (library_end != 0) return;
  if (const auto module = os::module_at(address_of(os::try_find_next("PMPI_Wait")))) {
    library_begin = module->extent.begin;
    library_end = module->extent.end;
  }
}

bool has_world() { return world_is_up; }

bool awaits_finalize() { return world_is_up || open_sessions != 0; }

bool has_begun_to_finalise() { return finalising_thread != 0; }

bool library_is_up() {
  int is_initialised = 0;
  int is_finalised = 0;
  REQSAN_NEXT(PMPI_Initialized)(&is_initialised);
  REQSAN_NEXT(PMPI_Finalized)(&is_finalised);
  return is_initialised != 0 && is_finalised == 0;
}

bool is_library_code(Address instruction) {
  return Range{library_begin.load(std::memory_order_relaxed),
               library_end.load(std::memory_order_relaxed)}
      .contains(instruction);
}

bool may_call_library() {
  if (os::LibraryCall::current() != nullptr) return false;
  if (thread_level == MPI_THREAD_MULTIPLE) return true;
  const bool others_may_call = thread_level == MPI_THREAD_SERIALIZED || !world_is_up;
  return is_mpi_main_thread && !(others_may_call && os::program_has_threads());
}

} // namespace reqsan::mpi
