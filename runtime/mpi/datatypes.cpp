#include "mpi/datatypes.h"

#include "mpi/call.h"
#include "mpi/quiet_errors.h"
#include "os/next_symbol.h"
#include "report/reporter.h"
#include "support/growing_table.h"
#include "support/spin_lock.h"

#include <mutex>

namespace reqsan::mpi {
namespace {

/// One for each value that a handle has had. Libraries reuse those, so there are few.
struct Entry {
  MPI_Datatype handle;
  Layout layout{};
  std::atomic<bool> is_current{false};
  SpinLock lock{}; // for making it current
  Entry *next_in_bucket = nullptr;

  using Key = MPI_Datatype;
  [[nodiscard]] Key key() const { return handle; }
  static std::uint64_t hash(Key key) { return to_word(key); }
};

constinit GrowingTable<Entry, 12> entries;

bool is_valid_datatype(MPI_Datatype type) {
  if (type == MPI_DATATYPE_NULL) return false;
  const QuietErrors quiet;
  MPI_Count size = 0;
  return REQSAN_NEXT(PMPI_Type_size_x)(type, &size) == MPI_SUCCESS;
}

[[gnu::noinline]] const Layout *learn(MPI_Datatype type) {
  static constinit report::OneTimeNote note(
      "a datatype cannot be decoded, so operations on it go unchecked.");
  if (!is_valid_datatype(type)) return nullptr;
  Entry *entry = entries.find(type);
  if (entry == nullptr) {
    auto *fresh = new Entry{type};
    entry = entries.insert(fresh);
    if (entry != fresh) delete fresh;
  }
  Layout layout = decode(type);
  if (!layout.is_known) note.say_once();
  const std::lock_guard guard(entry->lock);
  if (!entry->is_current.load()) entry->layout = std::move(layout);
  entry->is_current.store(true);
  return &entry->layout;
}

} // namespace

const Layout *known_layout_of(MPI_Datatype type) {
  const Entry *entry = entries.find(type);
  return entry != nullptr && entry->is_current.load(std::memory_order_acquire) ? &entry->layout
                                                                               : nullptr;
}

const Layout *layout_of(MPI_Datatype type) {
  const Layout *known = known_layout_of(type);
  return known != nullptr ? known : learn(type);
}

void forget_datatype(MPI_Datatype type) {
  if (Entry *entry = entries.find(type)) entry->is_current.store(false);
}

std::string name_of_datatype(MPI_Datatype type) {
  if (type == MPI_DATATYPE_NULL) return "MPI_DATATYPE_NULL";
  Entry *entry = entries.find(type);
  if (entry == nullptr) return "(not used)";
  const std::lock_guard guard(entry->lock);
  return entry->layout.predefined_name.empty() ? "(derived)" : entry->layout.predefined_name;
}

} // namespace reqsan::mpi
