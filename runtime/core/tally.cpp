#include "core/tally.h"

#include "core/index/buffer_index.h"

namespace reqsan::core {

std::uint64_t Tally::all_posted() const {
  std::uint64_t sum = annotated;
  for (const ThreadIndex *index : buffer_index.all())
    if (index != nullptr) sum += index->posted;
  return sum;
}

} // namespace reqsan::core
