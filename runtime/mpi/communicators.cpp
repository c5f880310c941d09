#include "mpi/communicators.h"

#include "mpi/session.h"
#include "os/next_symbol.h"
#include "report/job.h"
#include "support/growing_table.h"
#include "support/options.h"
#include "support/spin_lock.h"

#include <mutex>
#include <numeric>

namespace reqsan::mpi {
namespace {

// Open MPI translates ranks in the product of the two groups' sizes.
constexpr std::int64_t kMostTranslationSteps = std::int64_t{1} << 24;

/// One for each value that a handle has had. It outlives its communicator, as operations may.
struct Entry {
  MPI_Comm handle;
  CommunicatorLabel label{};
  std::vector<int> world_ranks{};
  Entry *next_in_bucket = nullptr;

  using Key = MPI_Comm;
  [[nodiscard]] Key key() const { return handle; }
  static std::uint64_t hash(Key key) { return to_word(key); }
};

constinit GrowingTable<Entry, 8> entries;
constinit SpinLock lock;

Entry &entry_for(MPI_Comm comm) {
  Entry *entry = entries.find(comm);
  return entry != nullptr ? *entry : *entries.insert(new Entry{comm});
}

std::vector<int> translate_peers(MPI_Comm comm) {
  int is_inter = 0;
  int size = 0;
  MPI_Group peers = MPI_GROUP_NULL;
  MPI_Group world = MPI_GROUP_NULL;
  REQSAN_NEXT(PMPI_Comm_test_inter)(comm, &is_inter);
  (is_inter != 0 ? REQSAN_NEXT(PMPI_Comm_remote_group) : REQSAN_NEXT(PMPI_Comm_group))(comm,
                                                                                       &peers);
  REQSAN_NEXT(PMPI_Comm_group)(MPI_COMM_WORLD, &world);
  REQSAN_NEXT(PMPI_Group_size)(peers, &size);
  if (std::int64_t{size} * report::rank_count().value_or(1) > kMostTranslationSteps) size = 0;
  std::vector<int> ranks(size);
  std::vector<int> translated(size);
  std::iota(ranks.begin(), ranks.end(), 0);
  if (size != 0)
    REQSAN_NEXT(PMPI_Group_translate_ranks)(peers, size, ranks.data(), world, translated.data());
  REQSAN_NEXT(PMPI_Group_free)(&peers);
  REQSAN_NEXT(PMPI_Group_free)(&world);
  return translated;
}

} // namespace

int noting_communicator(const Call &call, int result) {
  if (result != MPI_SUCCESS) return result;
  const MPI_Comm comm = *call.get<const MPI_Comm *>(Parameter::newcomm);
  if (comm == MPI_COMM_NULL) return result;
  const core::Stack *origin = os::capture_stack(call.caller());
  // One that is being duplicated may not be used yet, but has the peers of its model.
  const MPI_Comm model = call.spec().posts() ? call.get<MPI_Comm>(Parameter::comm) : comm;
  std::vector<int> world_ranks;
  if (options.hang_timeout > 0 && has_world() && !call.is_nested())
    world_ranks = translate_peers(model);
  const std::lock_guard guard(lock);
  Entry &entry = entry_for(comm);
  entry.label = {"", call.binding.name, origin};
  entry.world_ranks = std::move(world_ranks);
  return result;
}

int name_communicator(const Call &call) {
  const int result = call.forward();
  if (result != MPI_SUCCESS) return result;
  const std::lock_guard guard(lock);
  entry_for(call.get<MPI_Comm>(Parameter::comm)).label.name =
      call.get<const char *>(Parameter::comm_name);
  return result;
}

CommunicatorLabel label_of(MPI_Comm comm) {
  if (comm == MPI_COMM_WORLD) return {"MPI_COMM_WORLD"};
  if (comm == MPI_COMM_SELF) return {"MPI_COMM_SELF"};
  if (comm == MPI_COMM_NULL) return {"MPI_COMM_NULL"};
  const std::lock_guard guard(lock);
  const Entry *entry = entries.find(comm);
  return entry != nullptr ? entry->label : CommunicatorLabel{};
}

std::optional<int> world_rank_of(MPI_Comm comm, int peer) {
  if (comm == MPI_COMM_WORLD) return peer;
  if (comm == MPI_COMM_SELF) return report::rank();
  const std::lock_guard guard(lock);
  const Entry *entry = entries.find(comm);
  if (entry == nullptr || peer >= std::ssize(entry->world_ranks) ||
      entry->world_ranks[peer] == MPI_UNDEFINED)
    return std::nullopt;
  return entry->world_ranks[peer];
}

} // namespace reqsan::mpi
