#include "merge/holder.h"

#include "common/reports/kinds.h"

#include <algorithm>
#include <set>

namespace reqsan::merge {
namespace {

/// A frame has the whole signature, as in "void ns::halo<int>(int)", and an object only "halo".
bool declares(const SourceFrame &frame, const report::ObjectReport &object) {
  if (frame.line != 0 && object.line != 0 &&
      (frame.line < object.line || !object.file.ends_with(file_name_of(frame))))
    return false;
  const std::string name = ' ' + frame.function + '(';
  const std::string owner = object.function.substr(0, object.function.find('<'));
  for (std::size_t at = name.find(owner, 1); at != std::string::npos; at = name.find(owner, at + 1))
    if ((name[at - 1] == ' ' || name[at - 1] == ':') &&
        std::string_view("(<[").find(name[at + owner.size()]) != std::string_view::npos)
      return true;
  return false;
}

std::optional<std::size_t> depth_up_to(Frames trace, const auto &holds) {
  const auto holder = std::ranges::find_if(
      trace, [&](const SourceFrame &frame) { return !frame.function.empty() && holds(frame); });
  if (holder == trace.end()) return std::nullopt;
  return holder - trace.begin() + 1;
}

/// Returns the depth of the function whose frame has the buffer, or the one that both posts and
/// releases it.
std::optional<std::size_t> depth_of_owner(const Trace &trace, const Record &record) {
  if (!record.owner.empty())
    return depth_up_to(trace, [&](const auto &frame) { return frame.function == record.owner; });
  if (record.object && !record.object->function.empty())
    return depth_up_to(trace, [&](const auto &frame) { return declares(frame, *record.object); });
  if (record.kind != report::kRequestOutlivesHeap) return std::nullopt;
  std::set<std::string_view> others;
  for (const SourceFrame &frame : report::without_language_frames(record.stack))
    others.insert(frame.function);
  return depth_up_to(trace, [&](const auto &frame) { return others.contains(frame.function); });
}

bool is_same_line(const SourceFrame &one, const SourceFrame &other) {
  return one.line != 0 && one.line == other.line && one.file == other.file &&
         one.function == other.function;
}

/// Returns how many outer frames two traces share. At the next frame they part, within one
/// function.
std::optional<std::size_t> callers_in_common(const Trace &one, const Trace &other) {
  const auto outer = [](const Trace &trace, std::size_t count) -> const SourceFrame & {
    return trace[trace.size() - 1 - count];
  };
  const std::size_t most = std::min(one.size(), other.size());
  std::size_t count = 0;
  while (count < most && outer(one, count) == outer(other, count)) ++count;
  if (count == most) return std::nullopt;
  // Inlined frames share the address of the innermost, so their lines show where the ways part.
  std::size_t inner = count;
  while (inner < most && is_same_line(outer(one, inner), outer(other, inner))) ++inner;
  if (inner < most && outer(one, inner).offset == outer(one, count).offset &&
      outer(other, inner).offset == outer(other, count).offset)
    count = inner;
  const SourceFrame &next = outer(one, count);
  const SourceFrame &their_next = outer(other, count);
  if (next.function == their_next.function && next.module == their_next.module) return count;
  return count != 0 ? std::optional(count - 1) : std::nullopt;
}

/// Returns the depth of the innermost call that spans both the earlier and the later event of the
/// defect.
std::optional<std::size_t> depth_of_span(const Trace &trace, const Trace &earlier,
                                         const Trace &later) {
  const std::optional<std::size_t> callers = callers_in_common(earlier, later);
  if (!callers || *callers >= trace.size()) return std::nullopt;
  // If the later event has the lower line, a loop lies between them, and any caller may have it.
  if (later[later.size() - 1 - *callers].line < earlier[earlier.size() - 1 - *callers].line)
    return std::nullopt;
  return trace.size() - *callers;
}

std::optional<std::size_t> depth_of_incident(const Record &record) {
  const Trace &stack = record.stack;
  const std::size_t first_own = stack.size() - report::without_language_frames(stack).size();
  if (stack.empty() || stack[first_own].is_in_c_library()) return std::nullopt;
  if (record.kind == report::kExitWithoutFinalize) return first_own + 1;
  // A crash within a library, or in a function that calls abort, is its caller's doing.
  if (record.kind == report::kCrash) {
    const bool is_in_mpi =
        !record.operations.empty() && record.operations[0].role == report::kCurrentRole;
    const bool is_own = first_own == 0 && !report::is_in_system_library(stack[0]) && !is_in_mpi;
    return is_own ? std::optional<std::size_t>(1) : std::nullopt;
  }
  std::optional<std::size_t> depth;
  for (const Operation &operation : record.operations)
    if (operation.role == report::kAwaitedRole)
      depth = std::max(depth.value_or(0),
                       depth_of_span(stack, operation.origin, stack).value_or(stack.size()));
  return depth;
}

std::size_t depth_of_holder(const Trace &trace, const Record &record) {
  if (report::is_incident(record.kind)) return depth_of_incident(record).value_or(trace.size());
  const std::optional<std::size_t> owner = depth_of_owner(trace, record);
  std::optional<std::size_t> span;
  if (const Operation *older = older_operation_of(record))
    span = depth_of_span(trace, older->origin, record.operations[0].origin);
  else if (!record.death.empty())
    span = depth_of_span(trace, trace, record.death);
  else if (record.kind == report::kBufferInFlight || record.kind == report::kRequestOutlivesHeap)
    span = depth_of_span(trace, trace, record.stack);
  // The owner of a buffer may pass it twice to one function, but cannot make that function touch
  // it.
  if (owner && span && record.kind == report::kBufferInFlight) return std::min(*owner, *span);
  return owner.value_or(span.value_or(trace.size()));
}

/// Ranks recurse to different depths.
Frames before_recursion(Frames frames) {
  std::set<std::string_view> functions;
  const auto repeated = std::ranges::find_if(frames, [&](const SourceFrame &frame) {
    return !frame.function.empty() && !functions.insert(frame.function).second;
  });
  return {frames.begin(), repeated};
}

} // namespace

Frames frames_to_holder(const Trace &trace, const Record &record) {
  return before_recursion(Frames(trace).first(depth_of_holder(trace, record)));
}

Frames release_to_holder(const Record &record) {
  if (record.kind != report::kRequestOutlivesHeap || record.operations.empty()) return {};
  const Trace &origin = record.operations[0].origin;
  const Frames release = report::without_language_frames(record.stack);
  if (origin.empty() || release.empty()) return {};
  const std::size_t depth = depth_of_holder(origin, record);
  const std::size_t callers = std::min(origin.size() - depth, release.size() - 1);
  const auto is_holder = [&](const auto &frame) {
    return frame.function == origin[depth - 1].function;
  };
  return before_recursion(
      release.first(depth_up_to(release, is_holder).value_or(release.size() - callers)));
}

const Operation *older_operation_of(const Record &record) {
  if (record.kind != report::kBufferOverlap || record.operations.size() < 2) return nullptr;
  // A started persistent operation has two entries.
  const Operation *last = &record.operations.back();
  return last->call == report::kStartCall ? last - 1 : last;
}

} // namespace reqsan::merge
