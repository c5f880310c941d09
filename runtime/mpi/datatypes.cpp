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

/// The type of a blocking call has often not been decoded.
const char *name_of_undecoded(MPI_Datatype type) {
#define REQSAN_NAMED(handle) std::pair<MPI_Datatype, const char *>(handle, #handle)
  for (const auto &[handle, name] : {REQSAN_NAMED(MPI_BYTE),
                                     REQSAN_NAMED(MPI_PACKED),
                                     REQSAN_NAMED(MPI_CHAR),
                                     REQSAN_NAMED(MPI_UNSIGNED_CHAR),
                                     REQSAN_NAMED(MPI_SHORT),
                                     REQSAN_NAMED(MPI_INT),
                                     REQSAN_NAMED(MPI_UNSIGNED),
                                     REQSAN_NAMED(MPI_LONG),
                                     REQSAN_NAMED(MPI_UNSIGNED_LONG),
                                     REQSAN_NAMED(MPI_LONG_LONG_INT),
                                     REQSAN_NAMED(MPI_UNSIGNED_LONG_LONG),
                                     REQSAN_NAMED(MPI_INT32_T),
                                     REQSAN_NAMED(MPI_INT64_T),
                                     REQSAN_NAMED(MPI_UINT32_T),
                                     REQSAN_NAMED(MPI_UINT64_T),
                                     REQSAN_NAMED(MPI_FLOAT),
                                     REQSAN_NAMED(MPI_DOUBLE),
                                     REQSAN_NAMED(MPI_C_DOUBLE_COMPLEX),
                                     REQSAN_NAMED(MPI_CHARACTER),
                                     REQSAN_NAMED(MPI_LOGICAL),
                                     REQSAN_NAMED(MPI_INTEGER),
                                     REQSAN_NAMED(MPI_REAL),
                                     REQSAN_NAMED(MPI_DOUBLE_PRECISION),
                                     REQSAN_NAMED(MPI_COMPLEX),
                                     REQSAN_NAMED(MPI_DOUBLE_COMPLEX)})
    if (handle == type) return name;
#undef REQSAN_NAMED
  return "(unknown)";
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
  if (entry == nullptr) return name_of_undecoded(type);
  const std::lock_guard guard(entry->lock);
  return entry->layout.predefined_name.empty() ? "(derived)" : entry->layout.predefined_name;
}

} // namespace reqsan::mpi
