#include "report/report.h"

#include "support/output.h"
#include "support/text.h"

#include <algorithm>
#include <climits>

#include <unistd.h>

namespace reqsan::report {
namespace {

constexpr const char *kRed = "1;31";
constexpr const char *kYellow = "1;33";
constexpr const char *kBlue = "1;34";
constexpr const char *kGreen = "1;32";
constexpr const char *kBold = "1";

std::string place_of(const SourceFrame &frame) {
  if (frame.file.empty())
    return format("(%s+%#zx)", short_path(frame.module).c_str(), frame.offset);
  return short_path(frame.file) + (frame.line != 0 ? format(":%d", frame.line) : "");
}

std::string function_of(const SourceFrame &frame) {
  return frame.function.empty() ? "??" : frame.function;
}

std::string headline(const Report &report) {
  const Process &process = report.process;
  std::string text = format("==%d==%s: ReqSan: %s", process.pid,
                            report.severity == Severity::Error ? "ERROR" : "WARNING", report.kind);
  if (process.rank) text += format(" on rank %d", *process.rank);
  if (process.rank && process.rank_count) text += format(" of %d", *process.rank_count);
  return text + " (host " + process.host + ")";
}

const Trace &best_known_trace(const Report &report) {
  return report.operations.empty() ? report.traces.front().trace : report.operations.front().origin;
}

bool lacks_lines(const Report &report) {
  const auto starts_without = [](const Trace &trace) {
    return !trace.empty() && trace[0].file.empty();
  };
  return starts_without(report.traces.front().trace) || starts_without(best_known_trace(report));
}

class Page {
public:
  explicit Page(bool in_colour) : in_colour_(in_colour) {}

  void line(const std::string &text = "", const char *colour = nullptr) {
    const bool coloured = in_colour_ && colour != nullptr;
    text_ += coloured ? format("\033[%sm%s\033[0m\n", colour, printable(text).c_str())
                      : printable(text) + '\n';
  }

  void trace(const std::string &title, const Trace &trace) {
    if (trace.empty()) return;
    line(title, kBlue);
    for (std::size_t i = 0; i < trace.size(); ++i)
      line(format("    #%zu %s %s", i, function_of(trace[i]).c_str(), place_of(trace[i]).c_str()));
    line();
  }

  [[nodiscard]] const std::string &text() const { return text_; }

private:
  bool in_colour_;
  std::string text_;
};

} // namespace

std::string short_path(const std::string &path) {
  char folder[PATH_MAX];
  if (getcwd(folder, sizeof folder) == nullptr) return path;
  const std::string prefix = std::string(folder) + '/';
  return path.starts_with(prefix) ? path.substr(prefix.size()) : path;
}

std::string as_text(const Report &report, bool in_colour) {
  Page page(in_colour);
  page.line(headline(report), report.severity == Severity::Error ? kRed : kYellow);
  page.line(report.message, kBold);
  page.line();
  for (const LabelledTrace &labelled : report.traces)
    if (!labelled.title.empty()) page.trace(labelled.title, labelled.trace);
  for (const OperationReport &operation : report.operations) {
    const std::string title =
        operation.label + ": " + operation.call + "(" + operation.arguments + "), ";
    page.trace(title + "set up here:", operation.creation);
    page.trace(operation.creation.empty() ? title + "posted here:" : "It was started here:",
               operation.origin);
  }
  if (report.more_operations != 0)
    page.line(format("There %s %zu more such operation%s.",
                     report.more_operations == 1 ? "is" : "are", report.more_operations,
                     report.more_operations == 1 ? "" : "s"));
  if (lacks_lines(report)) page.line("Compile with -g to see file names and line numbers.");
  page.line("Hint: " + report.hint, kGreen);

  std::string summary = format("SUMMARY: ReqSan: %s", report.kind);
  if (const Trace &trace = best_known_trace(report); !trace.empty())
    summary += " " + place_of(trace[0]) + " in " + function_of(trace[0]);
  page.line(summary);
  return page.text();
}

} // namespace reqsan::report
