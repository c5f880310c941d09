#include "report/fortran.h"

#include "mpi/fortran_bindings.h"
#include "os/library_call.h"

namespace reqsan::report {
namespace {

bool came_from_fortran(const core::Stack *stack) {
  while (stack != nullptr && !mpi::is_fortran_binding(stack->return_address)) stack = stack->callee;
  return stack != nullptr;
}

enum class Copy : std::uint8_t { No, Perhaps, Yes };

/// The compiler frees its copy in the statement that made it, which may be a caller's. But the
/// optimiser merges the frees of several statements, and keeps the line of one.
Copy copy_on_heap(const SourceFrame &release, const Trace &origin, bool follows_post) {
  constexpr int kLongestStatement = 4;
  Copy verdict = release.line == 0 ? Copy::Perhaps : Copy::No;
  for (const SourceFrame &post : origin) {
    if (release.line == 0 || post.function != release.function) continue;
    if (post.line == release.line) return Copy::Yes;
    if (follows_post || std::abs(post.line - release.line) < kLongestStatement)
      verdict = Copy::Perhaps;
  }
  return verdict;
}

Copy copy_in(const core::Finding &finding, const Report &report) {
  if (finding.operations.empty() || !came_from_fortran(finding.operations[0].posting.origin) ||
      (report.object && !report.object->name.empty()))
    return Copy::No;
  const Trace &stack = report.traces[0].trace;
  switch (finding.kind) {
  case core::Kind::OutlivesHeap:
    return stack.empty() ? Copy::Perhaps
                         : copy_on_heap(stack[0], report.operations[0].origin,
                                        finding.operations[0].posting.call_number ==
                                            static_cast<std::uint32_t>(os::thread_calls.begun));
  case core::Kind::OutlivesStack:
    return Copy::Perhaps;
  // A copy on the stack dies unseen, and shows only when the next one takes its place.
  case core::Kind::BufferOverlap:
  case core::Kind::BufferInFlight:
    return finding.operations.back().lending.witness != 0 ? Copy::Perhaps : Copy::No;
  default:
    return Copy::No;
  }
}

} // namespace

void hint_at_temporary_copy(const core::Finding &finding, Report &report) {
  const Copy copy = copy_in(finding, report);
  if (copy == Copy::No) return;
  report.hint = copy == Copy::Yes ? "for" : report.hint + " Note that for";
  report.hint +=
      " an array section such as a(1,:), or an expression, the compiler passes a temporary "
      "copy, which dies when the call returns. Pass a contiguous array that lives until "
      "the wait, or the first element with a datatype such as MPI_Type_vector.";
}

} // namespace reqsan::report
