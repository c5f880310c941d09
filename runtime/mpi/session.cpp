#include "mpi/session.h"

#include "core/tally.h"
#include "incidents/watchdog.h"
#include "mpi/fast_lane.h"
#include "mpi/fortran_bindings.h"
#include "mpi/freed_requests.h"
#include "mpi/leftovers.h"
#include "mpi/quiet_errors.h"
#include "mpi/requests.h"
#include "mpi/right_library.h"
#include "mpi/stand_ins.h"
#include "os/board.h"
#include "os/fatal_signals.h"
#include "os/modules.h"
#include "os/next_symbol.h"
#include "os/preload.h"
#include "os/threads.h"
#include "report/job.h"
#include "report/reporter.h"

#include <unistd.h>

namespace reqsan::mpi {
namespace {

constinit std::atomic<Address> library_begin{0};
constinit std::atomic<Address> library_end{0};
constinit std::atomic<int> thread_level{MPI_THREAD_SINGLE};
constinit std::atomic<bool> world_is_up{false};
constinit std::atomic<pid_t> finalising_thread{0};
constinit std::atomic<int> open_sessions{0};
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
}

bool is_about_a_session(const Call &call) {
  return std::string_view(call.binding.name).starts_with("MPI_Session");
}

} // namespace

int initialise(const Call &call) {
  os::become_rank();
  report::start_rank();
  insist_on_right_library();
  locate_fortran_bindings();
  locate_library();
  os::show_board();
  incidents::start_watchdog();
  os::regain_fatal_signals();
  const int result = call.forward();
  os::regain_fatal_signals();
  if (result != MPI_SUCCESS) return result;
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
  release_freed_requests();
  close_stand_in_pool();
  if (world_is_up) free_unused_stand_ins();
  // Callbacks may complete requests in here, so what is left is known only afterwards.
  finalising_thread = gettid();
  const int result = call.forward();
  world_is_up = false;
  core::calls_may_overlap = true; // as before MPI was up
  if (open_sessions == 0) incidents::dismiss_watchdog();
  end_leftovers(result == MPI_SUCCESS ? call.whereabouts() : core::Whereabouts{});
  return result;
}

int disconnect(const Call &call) {
  // These calls wait until nothing refers to their communicators.
  if (!call.is_nested()) release_freed_requests();
  forget_valid_communicator();
  const bool is_the_end = is_about_a_session(call) && --open_sessions == 0 && !world_is_up;
  if (is_the_end) close_stand_in_pool();
  const int result = call.forward();
  if (is_the_end) incidents::dismiss_watchdog();
  return result;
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
