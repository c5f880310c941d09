// These are the changes to abi::PassedObjects that a short function makes inline.
#pragma once

#include "reqsan/abi.h"

namespace reqsan::entry {

/// Returns the count from before.
inline std::size_t pass_object(const abi::PassedObject &object) {
  abi::PassedObjects &passed = __reqsan_passed_objects;
  passed.entries[passed.count % abi::PassedObjects::kEntries] = object;
  return passed.count++;
}

inline void end_passing(std::size_t old_count) {
  abi::PassedObjects &passed = __reqsan_passed_objects;
  for (std::size_t i = old_count; i < passed.count; ++i)
    passed.entries[i % abi::PassedObjects::kEntries].info = nullptr;
  passed.count = old_count;
}

} // namespace reqsan::entry
