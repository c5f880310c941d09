#include "report/fortran.h"

#include "mpi/bindings.h"
#include "os/library_call.h"

#include <algorithm>

namespace reqsan::report {
namespace {

bool is_fortran_file(std::string_view path) {
  constexpr std::string_view kSuffixes[] = {"f",   "for", "ftn", "fpp", "f77",
                                            "f90", "f95", "f03", "f08"};
  std::string suffix(path.substr(path.rfind('.') + 1));
  for (char &letter : suffix) letter = static_cast<char>(letter | ' '); // lower case; digits stay
  return std::ranges::find(kSuffixes, suffix) != std::end(kSuffixes);
}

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

/// In flang's symbols, such as _QMhaloPpost, a capital opens each name.
std::string without_flang_marks(std::string_view symbol) {
  std::string name;
  for (const char letter : symbol.substr(3))
    name += letter >= 'A' && letter <= 'Z' ? "::" : std::string(1, letter);
  return name.starts_with("::") ? name.substr(2) : name;
}

} // namespace

std::string source_name_of(const SourceFrame &frame) {
  constexpr std::string_view kInModule = "_MOD_";
  const std::string &symbol = frame.function;
  if (symbol.starts_with("_QM") || symbol.starts_with("_QF") || symbol.starts_with("_QP"))
    return without_flang_marks(symbol);
  if (const std::size_t mark = symbol.find(kInModule);
      symbol.starts_with("__") && mark != std::string::npos && mark > 2)
    return symbol.substr(2, mark - 2) + "::" + symbol.substr(mark + kInModule.size());
  const bool is_external =
      is_fortran_file(frame.file) && symbol.ends_with('_') && symbol != "MAIN__";
  return is_external ? symbol.substr(0, symbol.size() - 1) : symbol;
}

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
