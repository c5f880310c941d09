// The objects that instrumented code says it is passing towards MPI.
#pragma once

#include "common/job/options.h"
#include "core/heap/heap_blocks.h"
#include "core/object.h"

namespace reqsan::core {

inline bool any_objects_passed() { return __reqsan_passed_objects.count != 0; }

/// Returns whether this object, which may be empty, is all that is being passed.
inline bool passes_only(const Object &object) {
  const abi::PassedObjects &passed = __reqsan_passed_objects;
  if (object.info == nullptr) return passed.count == 0 && !options.heap_bounds;
  const abi::PassedObject &entry = passed.entries[0];
  return passed.count == 1 && entry.info == object.info &&
         Range::of(entry.address, entry.size) == object.bytes;
}

/// Returns the object that a pointer argument of the current call points into, or an empty one.
inline Object passed_object_at(Address pointer) {
  const abi::PassedObjects &passed = __reqsan_passed_objects;
  const std::size_t count =
      passed.count < abi::PassedObjects::kEntries ? passed.count : abi::PassedObjects::kEntries;
  Object astray;
  for (std::size_t i = 0; i < count; ++i) {
    const abi::PassedObject &entry = passed.entries[i];
    if (entry.info == nullptr) continue;
    const Range bytes = Range::of(entry.address, entry.size);
    if (bytes.contains(pointer)) return {bytes, entry.info};
    const Address margin = entry.info->has_guards ? abi::kGuardSize : 0;
    if ((entry.argument != nullptr && address_of(entry.argument) == pointer) ||
        Range{bytes.begin - margin, bytes.end + margin}.contains(pointer))
      astray = {bytes, entry.info};
  }
  return astray;
}

/// Works like passed_object_at(), but falls back on the heap block if all blocks are tracked.
inline Object object_at(Address pointer) {
  const Object passed = passed_object_at(pointer);
  return passed.info == nullptr && options.heap_bounds ? heap_block_at(pointer) : passed;
}

} // namespace reqsan::core
