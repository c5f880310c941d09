#include "report/reporter.h"

#include "core/tally.h"
#include "os/side_stack.h"
#include "report/job.h"
#include "report/report_file.h"
#include "report/wording.h"
#include "support/options.h"
#include "support/output.h"
#include "support/text.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include <pthread.h>
#include <unistd.h>

namespace reqsan::report {
namespace {

// Recursive, because MPI_Abort may call back into the runtime while a report holds it.
constinit pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

// The mutex guards these.
constinit std::int64_t errors = 0;
constinit bool finished = false;
constinit bool halting = false;
constinit std::vector<std::string> *origins_reported = nullptr;

/// A thread is not cancelled halfway through a report, although it writes.
class Turn {
public:
  Turn() {
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
    pthread_mutex_lock(&mutex);
  }
  Turn(const Turn &) = delete;
  Turn &operator=(const Turn &) = delete;
  ~Turn() {
    pthread_mutex_unlock(&mutex);
    pthread_setcancelstate(cancel_state_, nullptr);
  }

private:
  int cancel_state_ = 0;
};

Process this_process() { return {rank(), rank_count(), getpid(), host_name()}; }

bool wants_colour() {
  if (options.color != Colour::Auto) return options.color == Colour::Always;
  const char *refusal = std::getenv("NO_COLOR");
  return isatty(STDERR_FILENO) != 0 && (refusal == nullptr || *refusal == '\0');
}

void print_note(const std::string &message) {
  write_all(STDERR_FILENO,
            format("==%d==NOTE: ReqSan: %s\n", getpid(), printable(message).c_str()));
}

void store(const Report &report) {
  static constinit bool complained = false;
  if (options.report_dir[0] == '\0') return;
  const std::optional<std::string> cause = append_to_report_file(as_json(report));
  if (!cause || std::exchange(complained, true)) return;
  print_note(format("cannot write to report_dir '%s' (%s), so reports go to standard error alone.",
                    options.report_dir.data(), cause->c_str()));
}

/// core/ knows origins by their addresses, but the optimiser copies calls, as when it unrolls.
bool is_repeat(const Report &report) {
  if (report.operations.empty()) return false;
  std::string key = report.kind + format("%d", static_cast<int>(report.severity));
  for (const OperationReport &operation : report.operations)
    for (const SourceFrame &frame :
         operation.creation.empty() ? operation.origin : operation.creation)
      key += frame.line != 0 ? format("|%s:%d", frame.file.c_str(), frame.line)
                             : format("|%s+%zx", frame.module.c_str(), frame.offset);
  key += report.object ? report.object->name : "";
  if (origins_reported == nullptr) origins_reported = new std::vector<std::string>;
  const auto place = std::ranges::lower_bound(*origins_reported, key);
  if (place != origins_reported->end() && *place == key) return true;
  origins_reported->insert(place, key);
  return false;
}

void deliver(const core::Finding &finding) {
  const Turn turn;
  if (halting) return;
  Report report = put_into_words(finding);
  if (is_repeat(report)) return;
  report.process = this_process();
  write_all(STDERR_FILENO, as_text(report, wants_colour()));
  store(report);
  if (report.severity != Severity::Error) return;
  ++errors;
  halting = options.halt_on_error;
  if (halting) end_job();
  let_launcher_read_stderr(); // the defect may well crash the program next
}

} // namespace

void start_process() {
  if (options.report_dir[0] != '\0') anchor_report_dir();
}

bool finish_process() {
  const Turn turn;
  const auto posted = static_cast<std::int64_t>(core::tally.all_posted());
  // A helper program that happens to be instrumented is no part of the job.
  if (!std::exchange(finished, true) && !halting && (has_joined_job() || posted != 0)) {
    Report summary;
    summary.kind = "summary";
    summary.severity = Severity::Note;
    summary.process = this_process();
    summary.numbers = {
        {"posted", posted}, {"unchecked", core::tally.unchecked.load()}, {"errors", errors}};
    store(summary);
  }
  return errors != 0;
}

void say(const std::string &message) {
  const Turn turn;
  print_note(message);
  Report note;
  note.kind = "limitation";
  note.severity = Severity::Note;
  note.process = this_process();
  note.message = message;
  store(note);
}

} // namespace reqsan::report

void reqsan::core::raise(const Finding &finding) {
  auto work = [&finding] { report::deliver(finding); };
  os::run_on_side_stack(work);
}
