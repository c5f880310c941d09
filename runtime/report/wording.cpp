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

void word_dead_frame_write(const Finding &finding, const core::Death &death, Report &report) {
  const core::LateWrite &write = finding.write;
  const std::string victim = write.victim_code != 0 ? function_of_frame(write.victim_code) : "";
  report.kind = "dead-frame-write";
  report.message =
      tell_of(death) +
      format(", and %s wrote to it during %s. ", finding.operations[0].posting.call->library->name,
             write.call) +
      (victim.empty() ? "No function was using those bytes."
                      : "That hit the live frame of " + victim + ", which has been put back.");
  report.traces[0].title = "The write came during this call:";
  const Trace call = report.traces[0].trace;
  if (!write.writer.empty()) {
    Trace writer = symbolize(write.writer);
    writer.insert(writer.end(), call.begin(), call.end());
    report.traces[0].title = "";
    report.traces.push_back({"writer", "It was written here:", writer});
  }
  report.traces.push_back({"death", "It died here:", symbolize(death.stack)});
  report.texts = {{"during", write.call}, {"victim", victim}};
  report.hint = lifetime_hint(death);
}

void word_canary_clobbered(const Finding &finding, Report &report) {
  constexpr const char *kMoments[] = {"when it was handed to MPI",
                                      "when an operation on it completed", "when it died",
                                      "when it died"};
  constexpr const char *kLabels[] = {"Operation", "Completed", "Last operation", "Pending"};
  const auto moment = static_cast<std::size_t>(finding.moment);
  const core::GuardDamage &damage = finding.damage;
  const char *side = damage.offset < 0 ? "before" : "after";
  std::string found;
  for (const std::uint8_t byte : damage.found)
    found += format("%s%02x", found.empty() ? "" : " ", byte);
  report.kind = "canary-clobbered";
  report.message =
      format("the guard bytes %s %s had changed %s. At offset %ld they hold %s.", side,
             introduce(finding.object).c_str(), kMoments[moment], damage.offset, found.c_str());
  report.traces[0].title = finding.moment == core::Moment::Post ? "" : "That was noticed here:";
  for (OperationReport &operation : report.operations) operation.label = kLabels[moment];
  report.texts = {{"side", side}, {"found", found}};
  report.numbers = {{"offset", damage.offset}};
  report.hint = format(
      "something wrote %s of %s. Check the loops that fill it, and the counts of receives into it.",
      damage.offset < 0 ? "before the start" : "past the end", refer_to(finding.object).c_str());
}

void word_buffer_overflow(const Finding &finding, Report &report) {
  const core::Evidence &evidence = finding.operations[0];
  const Range hull = evidence.lending.footprint.hull();
  const Range object = finding.object.bytes;
  const Address offset = hull.begin - object.begin;
  report.kind = "buffer-overflow";
  report.message = format(
      "%s may %s %s%s%s of %s, which is %s.", evidence.posting.call->name,
      evidence.lending.writes ? "write" : "read",
      evidence.lending.footprint.is_contiguous() ? "" : "within ", byte_count(hull.size()).c_str(),
      offset == 0 ? " from the start" : format(" at offset %ld", offset).c_str(),
      introduce(finding.object).c_str(),
      (offset < 0 ? byte_count(-offset) + " before its start"
                  : byte_count(hull.end - object.end) + " past its end")
          .c_str());
  report.operations[0].label = "Operation";
  report.numbers = {{"footprint_size", hull.size()}, {"footprint_offset", offset}};
  report.hint = "a count is in elements of the datatype, not in bytes. Correct the count or the "
                "datatype, or make " +
                refer_to(finding.object) + " larger.";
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
  case core::Kind::DeadFrameWrite:
    word_dead_frame_write(finding, death, report);
    break;
  case core::Kind::CanaryClobbered:
    word_canary_clobbered(finding, report);
    break;
  case core::Kind::BufferOverflow:
    word_buffer_overflow(finding, report);
    break;
  }
  if (char &first = report.message[0]; first >= 'a' && first <= 'z')
    first = static_cast<char>(first - 'a' + 'A');
  return report;
}

} // namespace reqsan::report
