#include "report/reporter.h"

#include "core/tally.h"
#include "os/side_stack.h"
#include "report/halting.h"
#include "report/job.h"
#include "report/report_file.h"
#include "report/suppressor.h"
#include "report/wording.h"
#include "support/names.h"
#include "support/options.h"
#include "support/output.h"
#include "support/text.h"

#include <cstdlib>
#include <set>

#include <pthread.h>
#include <unistd.h>

namespace reqsan::report {
namespace {

// Recursive, because MPI_Abort may call back into the runtime while a report holds it.
constinit pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

// The mutex guards these.
constinit std::int64_t errors = 0;
constinit bool finished = false;
constinit std::set<std::string> *origins_reported = nullptr;
constinit const std::string *job_name = nullptr;

Process this_process() {
  return {rank(), rank_count(), getpid(), host_name(), job_name != nullptr ? *job_name : ""};
}

bool wants_colour() {
  if (options.color != Colour::Auto) return options.color == Colour::Always;
  const char *refusal = std::getenv("NO_COLOR");
  return isatty(STDERR_FILENO) != 0 && (refusal == nullptr || *refusal == '\0');
}

void store(const std::string &line) {
  static constinit bool complained = false;
  if (options.report_dir[0] == '\0') return;
  const std::optional<std::string> cause = append_to_report_file(line);
  if (!cause || std::exchange(complained, true)) return;
  print_note(format("cannot write to report_dir '%s' (%s), so reports go to standard error alone.",
                    options.report_dir.data(), cause->c_str()));
}

/// core/ knows origins by their addresses, but the optimiser copies calls, as when it unrolls.
bool is_repeat(const Report &report) {
  if (report.operations.empty()) return false;
  std::string key = std::string(report.kind) + format("%d", static_cast<int>(report.severity));
  for (const OperationReport &operation : report.operations) {
    key += '|' + operation.call; // a macro may post several on one line
    for (const SourceFrame &frame :
         operation.creation.empty() ? operation.origin : operation.creation)
      key += frame.line != 0 ? format("|%s:%d", frame.file.c_str(), frame.line)
                             : format("|%s+%zx", frame.module.c_str(), frame.offset);
  }
  key += report.object ? report.object->name : "";
  if (origins_reported == nullptr) origins_reported = new std::set<std::string>;
  return !origins_reported->insert(std::move(key)).second;
}

Report note_of(std::string_view kind) {
  Report note;
  note.kind = kind;
  note.severity = Severity::Note;
  note.process = this_process();
  return note;
}

void print_uses(const std::vector<SuppressionUse> &uses) {
  std::string text = format("==%d==NOTE: ReqSan: suppressions in this process:\n", getpid());
  for (const SuppressionUse &use : uses)
    text += (use.count != 0 ? format("%10ld  ", use.count) : "    unused  ") + printable(use.rule) +
            '\n';
  write_all(STDERR_FILENO, text);
}

void write_summary(std::int64_t posted) {
  Report summary = note_of("summary");
  summary.numbers = {
      {"posted", posted}, {"unchecked", core::tally.unchecked.load()}, {"errors", errors}};
  summary.suppressions = uses_of_suppressions();
  if (options.print_suppressions && !summary.suppressions.empty()) print_uses(summary.suppressions);
  // One rank is enough to tell of the rules that none used.
  if (rank().value_or(0) != 0)
    std::erase_if(summary.suppressions, [](const SuppressionUse &use) { return use.count == 0; });
  store(as_json(summary));
}

void tell_of_limitation(const std::string &message, bool is_inactive) {
  const Turn turn;
  print_note(message);
  Report note = note_of("limitation");
  note.message = message;
  if (is_inactive) note.numbers = {{"inactive", 1}};
  store(as_json(note));
}

} // namespace

Turn::Turn() {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
  pthread_mutex_lock(&mutex);
}

Turn::~Turn() {
  pthread_mutex_unlock(&mutex);
  pthread_setcancelstate(cancel_state_, nullptr);
}

bool publish(Report report) {
  if (is_repeat(report) || is_suppressed(report)) return false;
  if (char &first = report.message[0]; first >= 'a' && first <= 'z')
    first = static_cast<char>(first - 'a' + 'A');
  report.process = this_process();
  // If this ends the process, no summary follows.
  report.numbers.insert(report.numbers.begin(),
                        {{"posted_so_far", core::tally.all_posted()},
                         {"unchecked_so_far", core::tally.unchecked.load()}});
  write_all(STDERR_FILENO, as_text(report, wants_colour()));
  store(as_json(report));
  if (report.severity != Severity::Error) return false;
  ++errors;
  let_launcher_read_stderr(); // the process may well end next
  return true;
}

std::int64_t errors_so_far() { return errors; }

void print_note(const std::string &message) {
  write_all(STDERR_FILENO,
            format("==%d==NOTE: ReqSan: %s\n", getpid(), printable(message).c_str()));
}

void start_rank() {
  const Turn turn;
  load_suppressions();
  if (options.report_dir[0] == '\0' || job_name != nullptr) return;
  job_name = new std::string(job_name_of(getpid()).value_or(""));
  store("");
}

void start_afresh() {
  errors = 0;
  finished = false;
  forget_report_file();
}

bool finish_process() {
  const Turn turn;
  const auto posted = static_cast<std::int64_t>(core::tally.all_posted());
  // A helper program that happens to be instrumented is no part of the job.
  if (!std::exchange(finished, true) && !is_halting() && (has_joined_job() || posted != 0))
    write_summary(posted);
  return errors != 0;
}

void say(const std::string &message) { tell_of_limitation(message, false); }
void say_inactive(const std::string &message) { tell_of_limitation(message, true); }

} // namespace reqsan::report

void reqsan::core::raise(const Finding &finding) {
  using namespace report;
  const Turn turn;
  bool is_new_error = false;
  auto tell = [&] { is_new_error = !is_halting() && publish(put_into_words(finding)); };
  os::run_on_side_stack(tell);
  if (!is_new_error) return;
  offer_to_debugger();
  if (!options.halt_on_error) return;
  begin_halting();
  auto end = [] { end_job(); };
  os::run_on_side_stack(end);
}
