// Judges operations against the objects that they are known to point into.
#pragma once

#include "base/check.h"
#include "core/operation.h"
#include "platform/arch/x86_64/bytes.h"

namespace reqsan::core {

inline bool has_guards(const Object &object) {
  return object.info != nullptr && object.info->has_guards;
}

/// `first` and `second` are the starts of an object's two guards.
inline bool guards_are_intact(Address first, Address second) {
  static_assert(abi::kGuardSize == 32);
  return are_filled_with(abi::kGuardWord, first, second);
}

inline bool guards_are_intact(const Object &object) {
  CHECK(has_guards(object));
  return guards_are_intact(object.bytes.begin - Address{abi::kGuardSize}, object.bytes.end);
}

/// Returns whether this death spoils the object's guards if an inactive request is left on it.
/// Intact guards then show that a new variable has taken the object's place.
inline bool spoils_guards(const Death &death) {
  return has_guards(death.object) && traits_of(death.cause).is_seen_by_pass;
}

void spoil_guards(const Object &object);

/// This flag is set if the allocator keeps a word or red zone after each block, unlike jemalloc.
inline constinit bool heap_blocks_lie_apart = false;

/// Returns true only if judge_bounds() would find nothing.
inline bool is_plainly_in_bounds(const Buffer &buffer) {
  const Object &object = buffer.use.object;
  if (object.info == nullptr) return !buffer.use.may_join_objects;
  return object.bytes.contains(buffer.hull) &&
         (!object.info->has_guards || guards_are_intact(object));
}

/// Raises a finding for a changed guard, and for a footprint that leaves its object. It is called
/// before the library sees the buffer, and the operation must have its origin.
void judge_bounds(Buffer &buffer);

/// Reports and restores a changed guard after the operation's completion, which was at `stack`.
void report_changed_guard(const Buffer &buffer, const Stack *stack);

/// Reports and restores a changed guard when the object dies.
void report_changed_guard(const Object &object, const Stack *stack);

/// The library takes this window's memory to begin at `base`, a little before the buffer. So a
/// change to the guard in between is the library's doing.
void note_moved_window(const Buffer &buffer, Address base);

/// Lets a later report on a guard name the last operation on the object. The result is where the
/// origin is noted, so that a repeated post can tell whether another operation has come since.
const std::atomic<const Stack *> &remember_operation_on_object(const Buffer &buffer);

} // namespace reqsan::core
