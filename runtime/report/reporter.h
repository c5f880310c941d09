// Delivers reports, one at a time, and ends the job where the options say so. It defines
// core::raise.
#pragma once

#include "common/reports/report.h"

#include <atomic>
#include <string>

namespace reqsan::report {

/// Before MPI is initialised. The rank's file is made now, so that one that is killed leaves a
/// trace.
void start_rank();

/// In the child of a fork, whose errors and file are its own.
void start_afresh();

/// Whether the process has begun to initialise MPI, or has posted an annotated operation. A helper
/// that merely has the runtime is no part of a job.
bool is_part_of_job();

/// Writes the summary, unless there is one already or an error is ending the process.
void finish_process(End end);

/// One thread at a time holds this lock, to word and to publish reports. It may take it again. It
/// is not cancelled meanwhile, although it writes.
class ReportLock {
public:
  ReportLock();
  ReportLock(const ReportLock &) = delete;
  ReportLock &operator=(const ReportLock &) = delete;
  ~ReportLock();

private:
  int cancel_state_ = 0;
};

// These are for the thread that holds the ReportLock.

/// Fills in the process, prints and stores. False for a warning, for what is suppressed, and for
/// what has been said before.
bool publish(Report report);

/// On standard error alone.
void print_note(const std::string &message);

/// A signal handler may call it.
std::int64_t errors_so_far();

// These take the ReportLock themselves.

/// A note for the user, such as that something cannot be checked. It waits until the process is
/// part of a job.
void say(const std::string &message);

/// The same, where nothing at all of this process can be checked.
void say_inactive(const std::string &message);
/// The same, for any other cause why the run must not count as passed.
void say_incomplete(const std::string &message);

/// The process is about to end because it cannot be checked, which a test may take for its due.
void store_refusal(const std::string &cause);

class OneTimeNote {
public:
  explicit constexpr OneTimeNote(const char *message) : message_(message) {}
  void say_once() {
    if (!said_.load(std::memory_order_relaxed) && !said_.exchange(true)) say(message_);
  }

private:
  const char *message_;
  std::atomic<bool> said_{false};
};

} // namespace reqsan::report
