// Judges operations against the objects that they are known to point into.
#pragma once

#include "core/operation.h"

namespace reqsan::core {

inline bool has_guards(const Object &object) {
  return object.info != nullptr && object.info->has_guards;
}

/// The object has guards.
[[gnu::no_sanitize_address]] inline bool guards_are_intact(const Object &object) {
  using Words = std::uint64_t __attribute__((vector_size(16), aligned(1), may_alias));
  static_assert(abi::kGuardSize == 2 * sizeof(Words));
  const auto *before = pointer_to<const Words>(object.bytes.begin - Address{abi::kGuardSize});
  const auto *after = pointer_to<const Words>(object.bytes.end);
  constexpr std::uint64_t kWord = abi::kGuardWord;
  const Words changes =
      (before[0] ^ kWord) | (before[1] ^ kWord) | (after[0] ^ kWord) | (after[1] ^ kWord);
  return (changes[0] | changes[1]) == 0;
}

/// Whether judge_bounds would find nothing.
inline bool is_plainly_in_bounds(const Buffer &buffer) {
  const Object &object = buffer.lending.object;
  return object.info == nullptr || (object.bytes.contains(buffer.hull) &&
                                    (!object.info->has_guards || guards_are_intact(object)));
}

/// Before the library sees the buffer: raises a finding for a guard that has changed, and for a
/// footprint that leaves the object. The operation has its origin.
void judge_bounds(Buffer &buffer);

/// After the operation's completion, which was at `stack`. It puts the guards right again.
void report_changed_guard(const Buffer &buffer, const Stack *stack);

/// The same when the object dies.
void report_changed_guard(const Object &object, const Stack *stack);

/// So that a later report on a guard can name the last operation on the object.
void remember_operation_on_object(const Buffer &buffer);

} // namespace reqsan::core
