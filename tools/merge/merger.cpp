#include "merge/merger.h"

#include "merge/identity.h"
#include "merge/wording.h"
#include "report/job.h"
#include "support/text.h"

#include <algorithm>
#include <climits>
#include <span>
#include <utility>

namespace reqsan::merge {
namespace {

constexpr const char *kHowToActivate =
    " Either nothing ran, or ReqSan was not active: build the program with it or use 'reqsan run', "
    "and give every rank REQSAN_OPTIONS=report_dir=FOLDER.";

void add_capped(std::int64_t &total, std::int64_t more) {
  total += std::min(more, INT64_MAX - total);
}

} // namespace

int Merged::exit_code() const {
  if (totals.errors != 0) return report::kErrorExitCode;
  return gaps.empty() ? 0 : kIncompleteExitCode;
}

const char *Merged::verdict() const {
  if (totals.errors != 0) return "failed";
  return gaps.empty() ? "passed" : "incomplete";
}

void Merger::add(Record record) {
  if (record.kind == "limitation") {
    if (record.is_inactive)
      causes_of_inactivity_.insert(record.message);
    else
      ++merged_.limitations[record.message];
    is_file_explained_ |= record.is_inactive;
    return;
  }
  const report::Process &process = record.process;
  Job &job = jobs_[{process.job, process.rank_count.value_or(0)}];
  latest_posted_ = record.posted;
  latest_unchecked_ = record.unchecked;
  job.highest_rank = std::max(job.highest_rank, process.rank.value_or(0));
  if (record.kind == "summary") add_summary(record, job);
  if (record.kind == "hang" && process.rank) add_wait(record, job);
  if (record.severity == Severity::Error) is_file_explained_ = job.has_error = true;
  if (record.severity != Severity::Note) add_finding(std::move(record));
}

void Merger::add_wait(const Record &record, Job &job) {
  // The rank has gone on since its last one, unless that is another thread's.
  if (waits_in_file_++ != 0 && !job.waits.empty()) job.waits.back().is_certain = false;
  job.waits.push_back(wait_in(record));
}

void Merger::add_summary(const Record &record, Job &job) {
  for (Wait &wait : std::span(job.waits).last(std::min(waits_in_file_, job.waits.size())))
    wait.has_ended = true;
  is_file_explained_ = true;
  if (record.process.rank) ++job.summaries[*record.process.rank];
  ++merged_.totals.finished;
  has_counted_errors_ |= record.errors != 0;
  count_operations();
  for (const report::SuppressionUse &use : record.suppressions)
    merged_.suppressions[use.rule] += use.count;
}

void Merger::count_operations() {
  add_capped(merged_.totals.checked, std::max<std::int64_t>(latest_posted_ - latest_unchecked_, 0));
  add_capped(merged_.totals.unchecked, latest_unchecked_);
  latest_posted_ = latest_unchecked_ = 0;
}

void Merger::add_finding(Record record) {
  Entry &entry = entries_[key_of(record)];
  const report::Process &process = record.process;
  if (process.rank) entry.ranks.insert(*process.rank);
  entry.rank_count =
      std::max({entry.rank_count, process.rank_count.value_or(0), process.rank.value_or(-1) + 1});
  if (!process.host.empty()) entry.hosts.insert(process.host);
  if (entry.count++ == 0 ||
      process.rank.value_or(INT_MAX) < entry.sample.process.rank.value_or(INT_MAX))
    entry.sample = std::move(record);
}

void Merger::end_file(const std::string &path) {
  ++merged_.totals.files;
  waits_in_file_ = 0;
  count_operations();
  if (!std::exchange(is_file_explained_, false) && unexplained_files_++ == 0)
    first_unexplained_file_ = short_path(path);
}

void Merger::note_absent_folder(const std::string &path) {
  merged_.gaps.push_back("There are no reports, because '" + path + "' does not exist." +
                         kHowToActivate);
}

void Merger::find_missing_ranks() {
  for (const auto &[name_and_size, job] : jobs_) {
    if (job.has_error || job.summaries.empty()) continue;
    const auto &[name, stated_size] = name_and_size;
    const int size = std::max(stated_size, job.highest_rank + 1);
    int runs = 0;
    for (const auto &[rank, count] : job.summaries) runs = std::max(runs, count);
    RankSet whole;
    for (const auto &[rank, count] : job.summaries)
      if (count == runs) whole.insert(rank);
    const RankSet missing = whole.complement(size);
    if (missing.empty()) continue;
    merged_.gaps.push_back("The summary of " + missing.phrase() + " of " + std::to_string(size) +
                           " is missing" + (name.empty() ? "" : " in job " + name) +
                           ". A rank leaves none if it is killed, runs without ReqSan, or writes "
                           "to another host's disk.");
  }
  // An error ends the other ranks.
  if (unexplained_files_ == 0 || merged_.totals.errors != 0) return;
  merged_.gaps.push_back("The end of the run is missing from " +
                         counted(unexplained_files_, "file") +
                         (unexplained_files_ == 1 ? ": " : ", such as ") + first_unexplained_file_ +
                         ". Its rank was killed, called MPI_Abort, or is still running.");
}

Merged Merger::finish(bool allows_missing) && {
  std::map<std::string, int> namesakes;
  for (auto &[key, entry] : entries_) {
    ++(entry.sample.severity == Severity::Error ? merged_.totals.errors : merged_.totals.warnings);
    const std::string fingerprint = fingerprint_of(entry.sample);
    entry.fingerprint = fingerprint + ':' + std::to_string(++namesakes[fingerprint]);
    merged_.entries.push_back(std::move(entry));
  }
  for (const auto &[name_and_size, job] : jobs_)
    if (!job.waits.empty())
      merged_.hangs.push_back(explain_hang(
          name_and_size.first, std::max(name_and_size.second, job.highest_rank + 1), job.waits));

  if (merged_.totals.files == 0 && merged_.gaps.empty())
    merged_.gaps.push_back(std::string("The folder is empty: it has no *.jsonl file.") +
                           kHowToActivate);
  if (has_counted_errors_ && merged_.totals.errors == 0)
    merged_.gaps.emplace_back("A summary counts errors, but their records are lost.");
  for (const std::string &cause : causes_of_inactivity_)
    merged_.gaps.push_back("ReqSan was not active: " + cause);
  if (!allows_missing) find_missing_ranks();
  return std::move(merged_);
}

} // namespace reqsan::merge
