#include "core/leaks.h"

#include "core/finding.h"

#include <algorithm>

namespace reqsan::core {

void report_leaks(std::vector<const Operation *> leaked, const char *call, const Stack *stack) {
  std::erase_if(leaked, [](const Operation *operation) { return operation->reported.load(); });
  // Stacks are made as they are first seen, so this is roughly the order of the program.
  const auto origin_of = [](const Operation *operation) {
    return address_of(operation->posting.origin);
  };
  std::ranges::sort(leaked, {}, origin_of);
  for (auto first = leaked.begin(); first != leaked.end();) {
    const auto next = std::ranges::upper_bound(leaked, origin_of(*first), {}, origin_of);
    const Operation &operation = **first;
    // The object is left out, since it may have died unnoticed.
    BufferUse use = operation.buffers.empty() ? BufferUse{} : operation.buffers[0].use;
    use.object = {};
    raise({.kind = Kind::RequestLeak,
           .stack = stack,
           .operations = {Evidence(operation.posting_in_full(), std::move(use))},
           .more_operations = static_cast<std::size_t>(next - first - 1),
           .ending_call = call});
    first = next;
  }
}

} // namespace reqsan::core
