#include "report/wording.h"

#include "report/naming.h"
#include "report/symbolizer.h"
#include "support/output.h"

namespace reqsan::report {
namespace {

using core::Cause;
using core::Finding;

/// Such as "'token' (4 bytes, barrier.c:8) died when start_barrier returned".
std::string tell_of(const core::Death &death) {
  const std::optional<ObjectReport> object = describe(death.object);
  std::string function = object ? object->function : "";
  if (death.frame_code != 0) function = function_of_frame(death.frame_code);
  if (function.empty()) function = "its function";
  const std::string subject = object ? introduce(death.object) : "a buffer on the stack";
  switch (death.cause) {
  case Cause::Return:
    return subject + " died when " + function + " returned";
  case Cause::BlockEnd:
    return subject + " died when its scope ended in " + function;
  case Cause::Exception:
    return subject + " died when an exception left its scope in " + function;
  case Cause::LongJump:
    return subject + " died when a longjmp left its scope in " + function;
  case Cause::ThreadExit:
    break;
  }
  return subject + " died when its thread ended";
}

/// Such as "MPI will still write to it".
std::string future_use(const core::Evidence &evidence) {
  return format("%s will still %s it", evidence.posting.call->library->name,
                evidence.lending.writes ? "write to" : "read");
}

std::string lifetime_hint(const core::Death &death) {
  const char *when = "goes out of scope";
  if (death.cause == Cause::Exception) when = "is unwound (in a destructor, say)";
  if (death.cause == Cause::LongJump) when = "is left by the jump";
  if (death.cause == Cause::ThreadExit) when = "ends with its thread";
  return format("complete the request before %s %s, or give the buffer a longer life.",
                refer_to(death.object).c_str(), when);
}

void word_outlives_stack(const Finding &finding, const core::Death &death, Report &report) {
  report.kind = "request-outlives-stack";
  report.message = tell_of(death) + ", but " + future_use(finding.operations[0]) + ".";
  report.traces[0].title = "It died here:";
  report.hint = lifetime_hint(death);
}

void word_dead_buffer_posted(const core::Death &death, Report &report) {
  report.kind = "dead-buffer-posted";
  report.message = tell_of(death) + ", but a persistent request on it is started now.";
  report.traces.push_back({"death", "It died here:", symbolize(death.stack)});
  report.operations[0].label = "Persistent";
  report.hint =
      "keep " + refer_to(death.object) +
      " alive until the request's last completion, or set up a new request on a live buffer.";
}

} // namespace

Report put_into_words(const Finding &finding) {
  Report report;
  report.object = describe(finding.object);
  report.traces.push_back({"stack", "", symbolize(finding.stack)});
  for (const core::Evidence &evidence : finding.operations)
    report.operations.push_back(describe(evidence, finding.object, "Pending"));
  report.more_operations = finding.more_operations;

  const core::Death death = finding.death.value_or(core::Death{});
  switch (finding.kind) {
  case core::Kind::OutlivesStack:
    word_outlives_stack(finding, death, report);
    break;
  case core::Kind::DeadBufferPosted:
    word_dead_buffer_posted(death, report);
    break;
  }
  if (char &first = report.message[0]; first >= 'a' && first <= 'z')
    first = static_cast<char>(first - 'a' + 'A');
  return report;
}

} // namespace reqsan::report
