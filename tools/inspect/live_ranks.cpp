#include "inspect/live_ranks.h"

#include "common/job/names.h"
#include "common/job/status_page.h"
#include "common/support/input.h"
#include "inspect/proc_files.h"
#include "inspect/unwinder.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <map>

#include <unistd.h>

namespace reqsan::tools {
namespace {

std::optional<int> if_known(int number) {
  return number >= 0 ? std::optional(number) : std::nullopt;
}

/// The thread runs on meanwhile, so its pointers may lead anywhere.
std::string call_of(const ThreadStatus &thread, Memory &memory) {
  Address address = thread.calls;
  for (int step = 0; step < 3; ++step) address = memory.read<Address>(address);
  const auto text = memory.read<std::array<char, 48>>(address);
  const auto *end = std::ranges::find_if_not(
      text, [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; });
  const std::string name(text.begin(), end);
  return end != text.end() && *end == '\0' && name.starts_with("MPI") ? name : "";
}

/// In a container, a thread has one id for itself and another for /proc here.
long own_id_of(int thread) {
  const std::vector<long> ids = status_of(thread, "NSpid");
  return ids.empty() ? thread : ids.back();
}

std::vector<Thread> threads_on(const RankStatusPage &page, int pid, Memory &memory, Depth depth) {
  using List = std::array<ThreadStatus, RankStatusPage::kMostThreads>;
  std::map<long, ThreadStatus> listed;
  for (const ThreadStatus &thread : memory.read<List>(page.threads)) listed[thread.id] = thread;
  std::vector<Thread> threads;
  for (const int id : threads_of(pid)) {
    const ThreadStatus &thread = listed[own_id_of(id)];
    if (thread.is_programs || depth == Depth::FullStacks)
      threads.push_back({id, call_of(thread, memory)});
  }
  return threads;
}

// Yama's levels are those of the kernel's admin-guide/LSM/Yama.rst.
std::string why_unreadable(int error) {
  const std::string level = read_file("/proc/sys/kernel/yama/ptrace_scope", 1).value_or("");
  if (level.starts_with('1'))
    return "Yama forbids a look at it: start the job with REQSAN_OPTIONS=allow_ptrace=1";
  if (level.starts_with('2') || level.starts_with('3'))
    return "Yama forbids a look at it, since kernel.yama.ptrace_scope is above 1";
  return "its memory cannot be read: " + std::string(std::strerror(error));
}

/// Returns false if the process turns out to be no rank.
bool read_status_page(Rank &rank, Address address, Depth depth, Unwinder &unwinder) {
  Memory memory(rank.pid);
  if (!memory.is_open()) {
    rank.problem = why_unreadable(errno);
    return address_of_memfd(rank.pid, kStatusPageName).has_value();
  }
  const auto page = memory.read<RankStatusPage>(address);
  if (page.layout == 0) return false;
  if (page.layout != RankStatusPage::kLayout) {
    rank.problem = "it runs another version of ReqSan";
    return true;
  }
  if (page.pid != own_id_of(rank.pid)) return false; // it has ended, or is a child of vfork
  rank.rank = if_known(page.rank);
  rank.rank_count = if_known(page.rank_count);
  using Indexes = std::array<Address, RankStatusPage::kMostThreads>;
  rank.pending = 0;
  for (const Address index : memory.read<Indexes>(page.indexes))
    *rank.pending += memory.read<std::int64_t>(index);
  rank.threads = threads_on(page, rank.pid, memory, depth);
  if (depth != Depth::Calls) unwinder.add_stacks(rank, page.runtime, depth);
  return true;
}

} // namespace

Ranks live_ranks(Depth depth, const std::string &job) {
  Ranks ranks;
  Unwinder unwinder;
  const std::string host = host_name();
  for (const int pid : all_processes()) {
    const std::vector<long> users = status_of(pid, "Uid");
    if (users.empty() || users[0] != getuid()) continue;
    const std::optional<Address> page = address_of_memfd(pid, kStatusPageName);
    if (!page) continue;
    const Words name = proc_lines(pid, "comm");
    Rank rank{.job = job_name_of(pid).value_or(host + '.' + std::to_string(pid)),
              .program = name.empty() ? "" : name[0],
              .host = host,
              .pid = pid};
    if ((job.empty() || job == rank.job) && read_status_page(rank, *page, depth, unwinder))
      ranks.push_back(std::move(rank));
  }
  return ranks;
}

} // namespace reqsan::tools
