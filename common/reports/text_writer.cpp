#include "common/reports/report.h"

#include "common/reports/kinds.h"
#include "common/support/output.h"
#include "common/support/text.h"

namespace reqsan::report {
namespace {

constexpr const char *kRed = "1;31";
constexpr const char *kYellow = "1;33";
constexpr const char *kBlue = "1;34";
constexpr const char *kGreen = "1;32";
constexpr const char *kBold = "1";

std::string headline(const Report &report) {
  const Process &process = report.process;
  std::string text = format("==%d==%s: ReqSan: ", process.pid,
                            report.severity == Severity::Error ? "ERROR" : "WARNING");
  text += report.kind;
  if (process.rank) text += format(" on rank %d", *process.rank);
  if (process.rank && process.rank_count) text += format(" of %d", *process.rank_count);
  return text + " (host " + process.host + ")";
}

const SourceFrame *innermost_of(const Trace &trace) {
  return trace.empty() ? nullptr : trace.data();
}

const SourceFrame *frame_to_blame(const Report &report) {
  if (report.blamed) return &*report.blamed;
  return innermost_of(report.operations.empty() ? report.traces.front().trace
                                                : report.operations.front().origin);
}

bool lacks_lines(const Report &report) {
  const auto lacks = [](const SourceFrame *frame) {
    return frame != nullptr && frame->file.empty();
  };
  return lacks(frame_to_blame(report)) ||
         (!report.blamed && lacks(innermost_of(report.traces.front().trace)));
}

/// A loop that posts for each neighbour has its stack shown once, after the last of them.
bool is_from_same_loop(const OperationReport &operation, const OperationReport &next) {
  return operation.involvement && operation.label == next.label &&
         operation.origin == next.origin && operation.creation == next.creation;
}

class Page {
public:
  explicit Page(bool in_colour) : in_colour_(in_colour) {}

  void line(const std::string &text = "", const char *colour = nullptr) {
    const bool coloured = in_colour_ && colour != nullptr;
    text_ += coloured ? format("\033[%sm%s\033[0m\n", colour, printable(text).c_str())
                      : printable(text) + '\n';
  }

  void trace(const std::string &title, const Trace &trace, bool folds_recursion = false) {
    if (trace.empty()) return;
    line(title, kBlue);
    for (const std::string &frame : lines_of(trace, folds_recursion)) line("    " + frame);
    line();
  }

  [[nodiscard]] const std::string &text() const { return text_; }

private:
  bool in_colour_;
  std::string text_;
};

} // namespace

std::string as_text(const Report &report, bool in_colour) {
  Page page(in_colour);
  page.line(headline(report), report.severity == Severity::Error ? kRed : kYellow);
  page.line(report.message, kBold);
  page.line();
  for (const LabelledTrace &labelled : report.traces)
    if (!labelled.title.empty())
      page.trace(labelled.title, labelled.trace, is_incident(report.kind));
  for (const OperationReport &operation : report.operations) {
    const std::string title =
        operation.label + ": " + operation.call + "(" + operation.arguments + "),";
    if (&operation != &report.operations.back() && is_from_same_loop(operation, (&operation)[1])) {
      page.line(title, kBlue);
      continue;
    }
    const char *verb = operation.is_current() ? " called here:" : " posted here:";
    page.trace(title + " set up here:", operation.creation);
    page.trace(operation.creation.empty() ? title + verb : "It was started here:",
               operation.origin);
  }
  if (report.more_operations != 0)
    page.line(format("There %s %zu more %s operation%s.",
                     report.more_operations == 1 ? "is" : "are", report.more_operations,
                     is_incident(report.kind) ? "pending" : "such",
                     report.more_operations == 1 ? "" : "s"));
  if (lacks_lines(report)) page.line("Compile with -g to see file names and line numbers.");
  page.line("Hint: " + report.hint, kGreen);

  std::string summary = "SUMMARY: ReqSan: " + std::string(report.kind);
  if (const SourceFrame *frame = frame_to_blame(report))
    summary += " " + place_of(*frame) + " in " + function_of(*frame);
  page.line(summary);
  return page.text();
}

} // namespace reqsan::report
