#include "mpi/session.h"

#include "core/tally.h"
#include "mpi/epochs.h"
#include "mpi/fast_lane.h"
#include "mpi/freed_requests.h"
#include "mpi/quiet_errors.h"
#include "mpi/requests.h"
#include "mpi/stand_ins.h"
#include "os/modules.h"
#include "os/next_symbol.h"
#include "os/threads.h"
#include "report/job.h"

namespace reqsan::mpi {
namespace {

constinit std::atomic<Address> library_begin{0};
constinit std::atomic<Address> library_end{0};
constinit std::atomic<int> thread_level{MPI_THREAD_SINGLE};
constinit std::atomic<bool> world_is_up{false};
constinit std::atomic<int> open_sessions{0};
constinit thread_local bool is_mpi_main_thread = false;

void join_world() {
  int rank = 0;
  int size = 0;
  int level = MPI_THREAD_SINGLE;
  REQSAN_NEXT(PMPI_Comm_rank)(MPI_COMM_WORLD, &rank);
  REQSAN_NEXT(PMPI_Comm_size)(MPI_COMM_WORLD, &size);
  REQSAN_NEXT(PMPI_Query_thread)(&level);
  thread_level = level;
  world_is_up = true;
  report::join_job(rank, size,
                   [](int exit_code) { REQSAN_NEXT(PMPI_Abort)(MPI_COMM_WORLD, exit_code); });
}

bool is_about_a_session(const Call &call) {
  return std::string_view(call.binding.name).starts_with("MPI_Session");
}

} // namespace

int initialise(const Call &call) {
  if (const auto module = os::module_at(to_word(REQSAN_NEXT(PMPI_Wait)))) {
    library_begin = module->extent.begin;
    library_end = module->extent.end;
  }
  const int result = call.forward();
  if (result != MPI_SUCCESS) return result;
  is_mpi_main_thread = true;
  const bool was_first = !report::has_joined_job();
  if (is_about_a_session(call)) {
    ++open_sessions;
    report::join_job(std::nullopt, std::nullopt, nullptr);
  } else {
    join_world();
  }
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
  const int result = call.forward();
  world_is_up = false;
  core::calls_may_overlap = true; // as before MPI was up
  report::leave_job();
  for (Record *record : take_all_requests()) drop_request(record);
  end_all_epochs();
  return result;
}

int disconnect(const Call &call) {
  // These calls wait until nothing refers to their communicators.
  if (!call.is_nested()) release_freed_requests();
  forget_valid_communicator();
  if (is_about_a_session(call) && --open_sessions == 0 && !world_is_up) close_stand_in_pool();
  return call.forward();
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
