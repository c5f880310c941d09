#include "merge/variants.h"

#include "common/reports/kinds.h"
#include "common/support/text.h"
#include "common/support/words.h"
#include "merge/holder.h"
#include "merge/wording.h"

#include <algorithm>
#include <numeric>

namespace reqsan::merge {
namespace {

/// Leaves out each argument for which `is_left_out` holds.
std::string without(std::string_view arguments, bool (*is_left_out)(std::string_view)) {
  Words kept = split_at(arguments, ", ");
  std::erase_if(kept, is_left_out);
  return joined(kept, ", ");
}

bool is_address(std::string_view argument) { return argument.find("=0x") != std::string::npos; }

bool is_peer(std::string_view argument) {
  return argument.find("source=") != std::string::npos ||
         argument.find("dest=") != std::string::npos;
}

std::string fact_on(const Operation &operation) {
  const bool is_waited_for =
      operation.role == report::kCurrentRole || operation.role == report::kAwaitedRole;
  return (is_waited_for ? "" : "also pending: ") + operation.call + '(' +
         without(operation.arguments, is_address) + ')' +
         (operation.origin.empty() ? "" : " at " + place_of(operation.origin[0]));
}

std::string fact_on(Frames callers) {
  std::string text;
  for (const std::string &caller : lines_of(Trace(callers.begin(), callers.end()), true))
    text += (text.empty() ? "called from " : " < ") + caller.substr(caller.find(' ') + 1);
  return text;
}

/// In a ring or a grid, each rank has peers of its own. The rank with another tag is the culprit.
std::vector<std::size_t> by_oddness(const std::vector<Variant> &variants) {
  std::map<std::string, std::size_t> likes;
  std::vector<std::pair<std::size_t, const std::size_t *>> scores; // its place among its likes
  for (const Variant &variant : variants) {
    std::string shape;
    for (const std::string &fact : variant.facts) shape += without(fact, is_peer) + '\n';
    std::size_t &count = likes[shape];
    scores.emplace_back(count++, &count);
  }
  std::vector<std::size_t> order(variants.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) {
    return std::tuple(scores[index].first, *scores[index].second, index);
  });
  return order;
}

} // namespace

void Variants::add(const Record &record) {
  if (!report::is_incident(record.kind) || !record.process.rank) return;
  std::vector<std::string> facts;
  if (record.kind == report::kHang)
    for (const Operation &operation : record.operations) facts.push_back(fact_on(operation));
  const Frames callers =
      Frames(record.stack).subspan(frames_to_holder(record.stack, record).size());
  if (!callers.empty()) facts.push_back(fact_on(callers));
  ranks_[std::move(facts)].insert(*record.process.rank);
}

std::vector<Variant> Variants::all() const {
  if (ranks_.size() < 2) return {};
  std::map<std::string_view, std::size_t> holders;
  for (const auto &[facts, ranks] : ranks_)
    for (const std::string_view fact : std::set<std::string_view>(facts.begin(), facts.end()))
      ++holders[fact];
  std::vector<Variant> variants;
  for (const auto &[facts, ranks] : ranks_)
    std::ranges::copy_if(facts, std::back_inserter(variants.emplace_back(ranks).facts),
                         [&](const std::string &fact) { return holders[fact] != ranks_.size(); });
  std::ranges::sort(variants, {},
                    [](const Variant &each) { return std::tie(each.ranks.ranges(), each.facts); });
  return variants;
}

std::vector<std::string> lines_on(const Variants &variants) {
  constexpr std::size_t kMostShown = 16;
  const std::vector<Variant> all = variants.all();
  if (all.empty()) return {};
  std::vector<std::size_t> shown = by_oddness(all);
  shown.resize(std::min(shown.size(), kMostShown));
  std::ranges::sort(shown);

  std::vector<std::string> lines = {"What differs between the ranks:"};
  for (const std::size_t index : shown) {
    const auto &[ranks, facts] = all[index];
    lines.push_back("    " + capitalised(ranks.phrase()) +
                    (facts.empty() ? ": nothing more" : ":"));
    for (const std::string &fact : facts) lines.push_back("        " + fact);
  }
  if (shown.size() != all.size())
    lines.push_back("    The JSON format has " +
                    counted(std::ssize(all) - std::ssize(shown), "more variant") + '.');
  return lines;
}

} // namespace reqsan::merge
