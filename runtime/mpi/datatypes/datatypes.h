// What the runtime knows of datatypes. Each is decoded once. Any thread may call these functions.
#pragma once

#include "base/per_thread.h"
#include "mpi/call.h"
#include "mpi/datatypes/datatype_decoder.h"

#include <memory>
#include <string>

namespace reqsan::mpi {

/// The pointer keeps the layout alive, since another thread may free its handle of the same type.
using LayoutPointer = std::shared_ptr<const Layout>;

/// Returns null if the library would refuse the handle.
LayoutPointer layout_of(MPI_Datatype type);

/// The layouts that one thread has used, which it finds again without a lock or a reference count.
struct LayoutCache {
  struct Entry {
    MPI_Datatype type{};
    LayoutPointer layout;

    [[nodiscard]] bool holds(MPI_Datatype wanted) const {
      return type == wanted && layout != nullptr && !layout->is_freed;
    }
  };

  static constexpr unsigned kBits = 7;
  std::array<Entry, std::size_t{1} << kBits> entries;
  /// An entry may keep a freed type for long, so none holds an index list, which can be large.
  Entry latest_irregular;

  const LayoutPointer &search(Entry &entry, MPI_Datatype type);
};

/// Works like layout_of(). The result is valid until this thread's next call of the function.
inline const LayoutPointer &layout_for_now(MPI_Datatype type) {
  LayoutCache &cache = made_on_demand(this_thread.layouts);
  LayoutCache::Entry &entry = cache.entries[hash_to_bits(to_word(type), LayoutCache::kBits)];
  return entry.holds(type) ? entry.layout : cache.search(entry, type);
}

/// Returns null unless the type has been decoded already.
LayoutPointer known_layout_of(MPI_Datatype type);

void forget_datatype(MPI_Datatype type);

/// Runs when the library has shut down, since it hands out the same handles if it starts again.
void forget_derived_datatypes();

/// This function never calls MPI, since the type may have been freed.
std::string name_of_datatype(MPI_Datatype type);

} // namespace reqsan::mpi
