#include "inspect/listings.h"

#include "common/support/output.h"
#include "common/support/text.h"
#include "common/support/words.h"
#include "ranks/rank_set.h"

#include <algorithm>
#include <map>
#include <span>

namespace reqsan::tools {
namespace {

template <typename Number> std::string or_unknown(const std::optional<Number> &number) {
  return number ? std::to_string(*number) : "?";
}

Words row_of(const Rank &rank) {
  std::string call = rank.call().empty() ? "-" : rank.call();
  if (!rank.problem.empty()) call = '(' + rank.problem + ')';
  return {rank.job,
          rank.program,
          or_unknown(rank.rank),
          rank.host,
          std::to_string(rank.pid),
          or_unknown(rank.pending),
          call};
}

std::string text_of(const Trace &stack) {
  std::string text;
  for (const std::string &line : lines_of(stack, /*folds_recursion=*/true))
    text += "    " + printable(line) + '\n';
  return text;
}

/// A Group holds the threads that have the same stack.
struct Group {
  bool is_other_thread = false;
  std::string text;
  RankSet ranks{};
  std::vector<const Rank *> members{};

  [[nodiscard]] std::string heading() const {
    std::string heading = ranks.empty() ? "[?]" : ranks.text();
    if (is_other_thread) heading += ' ' + counted(std::ssize(members), "other thread");
    if (members.front() == members.back())
      heading += format(" (pid %d on %s)", members[0]->pid, members[0]->host.c_str());
    return printable(heading) + '\n';
  }
};

std::vector<Group> groups_of(std::span<const Rank> job) {
  std::vector<Group> groups;
  std::map<std::pair<bool, std::string>, std::size_t> places;
  const auto add = [&](const Rank &rank, bool is_other_thread, const std::string &text) {
    const auto [place, is_new] = places.try_emplace({is_other_thread, text}, groups.size());
    if (is_new) groups.push_back({is_other_thread, text});
    Group &group = groups[place->second];
    group.members.push_back(&rank);
    if (rank.rank) group.ranks.insert(*rank.rank);
  };
  const auto add_threads = [&](const Rank &rank, bool are_others) {
    for (const Thread &thread : rank.threads)
      if (!thread.stack.empty() && (thread.id != rank.pid) == are_others)
        add(rank, are_others, text_of(thread.stack));
  };
  for (const Rank &rank : job) {
    if (!rank.problem.empty()) add(rank, false, "    No stack: " + printable(rank.problem) + ".\n");
    add_threads(rank, false);
  }
  for (const Rank &rank : job) add_threads(rank, true);
  return groups;
}

std::string heading_of(std::span<const Rank> job) {
  const auto found = static_cast<int>(job.size());
  const int all = std::max(job[0].rank_count.value_or(0), found);
  const std::string part = found == all ? "" : format("%d of ", found);
  return printable("Job " + job[0].job + " (" + job[0].program + "), " + part +
                   counted(all, "rank")) +
         '\n';
}

} // namespace

std::string as_table(const Ranks &ranks) {
  std::vector<Words> rows{{"JOB", "PROGRAM", "RANK", "HOST", "PID", "PENDING", "CALL"}};
  std::ranges::transform(ranks, std::back_inserter(rows), row_of);
  std::vector<std::size_t> widths(rows[0].size());
  for (Words &row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = printable(row[column]);
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string text;
  for (Words &row : rows) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column)
      text += row[column] + std::string(widths[column] + 2 - row[column].size(), ' ');
    text += row.back() + '\n';
  }
  return text;
}

std::string as_merged_stacks(const Ranks &ranks) {
  std::string text;
  for (auto first = ranks.begin(); first != ranks.end();) {
    const auto next =
        std::find_if(first, ranks.end(), [&](const Rank &rank) { return rank.job != first->job; });
    text += (text.empty() ? "" : "\n") + heading_of({first, next});
    for (const Group &group : groups_of({first, next})) text += '\n' + group.heading() + group.text;
    first = next;
  }
  return text;
}

} // namespace reqsan::tools
