#include "mpi/datatypes/datatypes.h"

#include "base/growing_table.h"
#include "base/spin_lock.h"
#include "mpi/call.h"
#include "mpi/datatypes/handles.h"
#include "mpi/library_state.h"
#include "report/reporter.h"

#include <map>
#include <mutex>

namespace reqsan::mpi {
namespace {

/// A predefined type never changes, so it is found without a lock or a reference count.
struct Predefined {
  MPI_Datatype handle;
  Layout layout;
  Predefined *next_in_bucket = nullptr;

  using Key = MPI_Datatype;
  [[nodiscard]] Key key() const { return handle; }
  static std::uint64_t hash(Key key) { return to_word(key); }

  [[nodiscard]] LayoutPointer unowned_layout() const { return {LayoutPointer(), &layout}; }
};

struct alignas(kCacheLineSize) Shard {
  SpinLock lock;
  std::map<MPI_Datatype, LayoutPointer> *layouts = nullptr;
};

constexpr unsigned kShardBits = 6;

constinit GrowingTable<Predefined, 10> predefined;
constinit std::array<Shard, std::size_t{1} << kShardBits> derived;

Shard &shard_of(MPI_Datatype type) { return derived[hash_to_bits(to_word(type), kShardBits)]; }

LayoutPointer find_derived(MPI_Datatype type) {
  Shard &shard = shard_of(type);
  const std::lock_guard guard(shard.lock);
  if (shard.layouts == nullptr) return nullptr;
  const auto found = shard.layouts->find(type);
  return found != shard.layouts->end() ? found->second : nullptr;
}

LayoutPointer add_derived(MPI_Datatype type, Layout layout) {
  LayoutPointer fresh(new Layout(std::move(layout))); // make_shared would link in exceptions
  Shard &shard = shard_of(type);
  const std::lock_guard guard(shard.lock);
  if (shard.layouts == nullptr) shard.layouts = new std::map<MPI_Datatype, LayoutPointer>;
  return shard.layouts->try_emplace(type, std::move(fresh)).first->second;
}

LayoutPointer add_predefined(MPI_Datatype type, Layout layout) {
  auto *fresh = new Predefined{type, std::move(layout)};
  const Predefined *entry = predefined.insert(fresh);
  if (entry != fresh) delete fresh;
  return entry->unowned_layout();
}

LayoutPointer learn(MPI_Datatype type) {
  static constinit report::OneTimeNote note(
      "a datatype cannot be decoded, so operations on it go unchecked.");
  if (!may_be_datatype(type) || !(awaits_finalize() || library_is_up())) return nullptr;
  Layout layout = decode(type);
  layout.is_plain = layout.is_dense && layout.element.begin() == 0 && !layout.may_join_objects;
  if (!layout.is_known) note.say_once();
  return layout.predefined_name.empty() ? add_derived(type, std::move(layout))
                                        : add_predefined(type, std::move(layout));
}

/// The type of a blocking call has often not been decoded, and a derived one may have been freed.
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
                                     REQSAN_NAMED(MPI_FLOAT_INT),
                                     REQSAN_NAMED(MPI_DOUBLE_INT),
                                     REQSAN_NAMED(MPI_LONG_INT),
                                     REQSAN_NAMED(MPI_SHORT_INT),
                                     REQSAN_NAMED(MPI_LONG_DOUBLE_INT),
                                     REQSAN_NAMED(MPI_CHARACTER),
                                     REQSAN_NAMED(MPI_LOGICAL),
                                     REQSAN_NAMED(MPI_INTEGER),
                                     REQSAN_NAMED(MPI_REAL),
                                     REQSAN_NAMED(MPI_DOUBLE_PRECISION),
                                     REQSAN_NAMED(MPI_COMPLEX),
                                     REQSAN_NAMED(MPI_DOUBLE_COMPLEX)})
    if (handle == type) return name;
#undef REQSAN_NAMED
  return may_be_derived_datatype(type) ? "(derived)" : "(unknown)";
}

} // namespace

LayoutPointer known_layout_of(MPI_Datatype type) {
  const Predefined *entry = predefined.find(type);
  return entry != nullptr ? entry->unowned_layout() : find_derived(type);
}

LayoutPointer layout_of(MPI_Datatype type) {
  if (LayoutPointer known = known_layout_of(type)) return known;
  return learn(type);
}

const LayoutPointer &LayoutCache::search(Entry &entry, MPI_Datatype type) {
  if (latest_irregular.holds(type)) return latest_irregular.layout;
  LayoutPointer layout = layout_of(type);
  const bool is_regular = layout != nullptr && layout->element.piece().pattern == nullptr;
  Entry &place = is_regular ? entry : latest_irregular;
  place = {type, std::move(layout)};
  return place.layout;
}

void forget_datatype(MPI_Datatype type) {
  Shard &shard = shard_of(type);
  const std::lock_guard guard(shard.lock);
  if (shard.layouts == nullptr) return;
  if (const auto node = shard.layouts->extract(type)) node.mapped()->is_freed = true;
}

void forget_derived_datatypes() {
  for (Shard &shard : derived) {
    const std::lock_guard guard(shard.lock);
    if (shard.layouts == nullptr) continue;
    for (const auto &[type, layout] : *shard.layouts) layout->is_freed = true;
    delete std::exchange(shard.layouts, nullptr);
  }
}

std::string name_of_datatype(MPI_Datatype type) {
  if (type == MPI_DATATYPE_NULL) return "MPI_DATATYPE_NULL";
  const Predefined *entry = predefined.find(type);
  return entry != nullptr ? entry->layout.predefined_name : name_of_undecoded(type);
}

} // namespace reqsan::mpi
