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

/// Whether the object's guards are spoilt at this death, if an inactive request is left on it. Then
/// intact guards show that a new variable has been born in its place.
inline bool spoils_guards(const Death &death) {
  return has_guards(death.object) && traits_of(death.cause).is_seen_by_pass;
}

void spoil_guards(const Object &object);

/// Whether the allocator keeps a word or a red zone after each block. jemalloc and its kin do not.
inline constinit bool heap_blocks_lie_apart = false;

/// Whether judge_bounds would find nothing.
inline bool is_plainly_in_bounds(const Buffer &buffer) {
  const Object &object = buffer.use.object;
  if (object.info == nullptr) return !buffer.use.may_join_objects;
  return object.bytes.contains(buffer.hull) &&
         (!object.info->has_guards || guards_are_intact(object));
}

/// Before the library sees the buffer: raises a finding for a guard that has changed, and for a
/// footprint that leaves the object. The operation has its origin.
void judge_bounds(Buffer &buffer);

/// After the operation's completion, which was at `stack`. It puts the guards right again.
void report_changed_guard(const Buffer &buffer, const Stack *stack);

/// The same when the object dies.
void report_changed_guard(const Object &object, const Stack *stack);

/// The library takes this window's memory to begin at `base`, a little before the buffer. So a
/// change to the guard in between is the library's doing.
void note_moved_window(const Buffer &buffer, Address base);

/// So that a later report on a guard can name the last operation on the object. Returns where it
/// has noted the origin, so that a repeat can tell whether another operation has come since.
const std::atomic<const Stack *> &remember_operation_on_object(const Buffer &buffer);

} // namespace reqsan::core
