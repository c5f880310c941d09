#include "report/fortran.h"

#include "mpi/bindings.h"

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

bool is_same_statement(const SourceFrame &one, const SourceFrame &other) {
  return one.line != 0 && one.line == other.line && one.file == other.file;
}

} // namespace

std::string source_name_of(const SourceFrame &frame) {
  constexpr std::string_view kInModule = "_MOD_";
  const std::string &symbol = frame.function;
  if (const std::size_t mark = symbol.find(kInModule);
      symbol.starts_with("__") && mark != std::string::npos && mark > 2)
    return symbol.substr(2, mark - 2) + "::" + symbol.substr(mark + kInModule.size());
  const bool is_external =
      is_fortran_file(frame.file) && symbol.ends_with('_') && symbol != "MAIN__";
  return is_external ? symbol.substr(0, symbol.size() - 1) : symbol;
}

std::string hint_at_temporary_copy(const core::Finding &finding, const Report &report) {
  const std::string remedy =
      "temporary copy, which dies when the call returns. Pass a contiguous array that lives until "
      "the wait, or its first element with a datatype such as MPI_Type_vector.";
  if (!came_from_fortran(finding.operations[0].posting.origin) || report.traces[0].trace.empty() ||
      (report.object && !report.object->name.empty()))
    return "";
  if (finding.kind == core::Kind::OutlivesHeap) {
    // The compiler frees its copy in the statement that made it, which may be a caller's.
    const SourceFrame &release = report.traces[0].trace[0];
    if (std::ranges::any_of(report.operations[0].origin, [&](const SourceFrame &post) {
          return is_same_statement(post, release);
        }))
      return "for an array section such as a(1,:), or an expression, the compiler has passed a " +
             remedy;
    if (release.line != 0 &&
        std::ranges::none_of(report.operations[0].origin, [&](const SourceFrame &post) {
          return post.function == release.function && std::abs(post.line - release.line) <= 3;
        }))
      return "";
  }
  return report.hint +
         " If the argument is an array section such as a(1,:), or an expression, the compiler has "
         "passed a " +
         remedy;
}

} // namespace reqsan::report
