#include "merge/gaps.h"

#include "common/support/text.h"
#include "merge/wording.h"

namespace reqsan::merge {
namespace {

/// Returns a phrase such as "job ./a" or "jobs ./a; ./b; and 3 more". It is empty if no job is
/// known.
std::string phrase_on(const InvocationList &jobs) {
  std::string text;
  for (const Invocation &job : jobs.named()) text += (text.empty() ? "" : "; ") + job.text();
  if (jobs.others() != 0) text += "; and " + std::to_string(jobs.others()) + " more";
  return text.empty() ? "" : (jobs.named().size() == 1 ? "job " : "jobs ") + text;
}

} // namespace

void GapList::add(const Gap &gap) {
  Group &group = groups_[gap.kind][gap.subject];
  group.jobs.add(gap.invocation.empty() ? Invocation{.command = gap.job} : gap.invocation);
  if (group.files++ == 0) group.file = gap.file;
}

std::string GapList::sentence_on(GapKind kind, const std::string &subject, const Group &group) {
  const std::string jobs = phrase_on(group.jobs);
  const std::string in_jobs = jobs.empty() ? "" : " in " + jobs;
  const std::string of_jobs = jobs.empty() ? "" : " This concerns " + jobs + '.';
  const std::string cause = subject.ends_with('.') ? subject : subject + '.';
  const std::string files = counted(group.files, "file") +
                            (group.files == 1 ? ": " : ", such as ") + short_path(group.file);
  switch (kind) {
  case GapKind::Inactive:
    return "ReqSan was not active: " + cause + of_jobs;
  case GapKind::Incomplete:
    return "The run was not checked in full: " + cause + of_jobs;
  case GapKind::CutRecord:
    return "A record was cut short, as by a kill or a full disk, and is left out of " + files +
           '.' + of_jobs;
  case GapKind::LostErrors:
    return "A summary counts errors, but their records are lost from " + files + '.' + of_jobs;
  case GapKind::Aborted:
    return capitalised(subject) + " called MPI_Abort" + in_jobs +
           ". If the test means to, give --allow-missing.";
  case GapKind::Unfinalized:
    return capitalised(subject) + " left without finalising MPI" + in_jobs +
           ". That happens by a signal handler, by a fatal error of MPI's, or with a session open.";
  case GapKind::Killed:
    return "The end of the run is missing from " + files + ". That is " + subject + in_jobs +
           ". Such a rank is still running, or was ended by a signal, a fatal error of MPI's or "
           "the launcher.";
  case GapKind::EmptyFile:
    return "The end of the run is missing from " + files +
           ". It is empty: its rank was killed or is still running, or the disk is full.";
  case GapKind::MissingRanks:
    return "The summary of " + subject + " is missing" + in_jobs +
           ". A rank leaves no file if it never starts MPI, runs without ReqSan, or writes to "
           "another host's disk.";
  }
  return {};
}

std::vector<std::string> GapList::sentences() const {
  constexpr std::int64_t kMostOfAKind = 20;
  std::vector<std::string> sentences;
  for (const auto &[kind, groups] : groups_) {
    std::int64_t count = 0;
    for (const auto &[subject, group] : groups)
      if (++count <= kMostOfAKind) sentences.push_back(sentence_on(kind, subject, group));
    if (count > kMostOfAKind)
      sentences.push_back("The reports have " + counted(count - kMostOfAKind, "more gap") +
                          " of that kind.");
  }
  return sentences;
}

} // namespace reqsan::merge
