// The objects that instrumented code says it is passing towards MPI.
#pragma once

#include "core/object.h"

#include <algorithm>
#include <span>

namespace reqsan::core {

inline bool any_objects_passed() { return __reqsan_passed_objects.count != 0; }

inline std::span<const abi::PassedObject> passed_entries() {
  const abi::PassedObjects &passed = __reqsan_passed_objects;
  return {passed.entries, std::min(passed.count, abi::PassedObjects::kEntries)};
}

/// Returns the entry of the object that holds this byte, or null.
inline const abi::PassedObject *passed_entry_around(Address byte) {
  for (const abi::PassedObject &entry : passed_entries())
    if (entry.info != nullptr && Range::of(entry.address, entry.size).contains(byte)) return &entry;
  return nullptr;
}

/// Returns the object that a pointer argument of the current call points into, or an empty one.
inline Object passed_object_at(Address pointer) {
  Object astray;
  for (const abi::PassedObject &entry : passed_entries()) {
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

} // namespace reqsan::core
