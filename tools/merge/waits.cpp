#include "merge/waits.h"

#include "common/calls/lookup.h"

#include <algorithm>

namespace reqsan::merge {
namespace {

using tools::RankSet;

constexpr std::string_view kWorld = "MPI_COMM_WORLD";

/// The large-count form of a collective matches the plain form.
std::string collective_of(const std::string &call) {
  return call.ends_with("_c") ? call.substr(0, call.size() - 2) : call;
}

void add_peers(const Operation &operation, Wait &wait) {
  const std::string &communicator = operation.communicator;
  for (const Peer &peer : operation.peers) {
    if (peer.is_root) continue;
    if (peer.world_rank)
      wait.peers.insert(*peer.world_rank);
    else
      wait.other_peers =
          peer.rank ? "rank " + std::to_string(*peer.rank) + " of " + communicator : "any rank";
  }
  const mpi::CallSpec *call = mpi::find_call(operation.call);
  if (call == nullptr || call->has(mpi::Parameter::source) || call->has(mpi::Parameter::dest))
    return;
  // A call with a group and a tag involves only the ranks of that group.
  if (call->has(mpi::Parameter::group) && call->has(mpi::Parameter::tag))
    wait.other_peers = "the other ranks of its group";
  else if (communicator == kWorld || call->effect == mpi::Effect::Finalises)
    wait.collective = collective_of(operation.call);
  else if (!communicator.empty())
    wait.other_peers = "the other ranks of " + communicator;
}

/// The graph has a node for each rank that waits, and one for each collective, so that edges stay
/// few.
class WaitGraph {
public:
  WaitGraph(const std::vector<Wait> &waits, const std::map<std::string, RankSet> &collectives) {
    for (const Wait &wait : waits) nodes_[wait.rank];
    std::map<std::string, int> hubs;
    for (const auto &[name, members] : collectives) {
      const int hub = hubs[name] = -1 - static_cast<int>(hubs.size());
      for (const Wait &wait : waits)
        if (!members.contains(wait.rank)) nodes_[hub].push_back({wait.rank, true});
    }
    for (const Wait &wait : waits) {
      if (wait.has_ended) continue;
      std::vector<Edge> &edges = nodes_[wait.rank];
      if (!wait.collective.empty()) edges.push_back({hubs[wait.collective], wait.is_certain});
      for (const auto &[first, last] : wait.peers.ranges())
        for (int peer = first; peer <= last; ++peer) edges.push_back({peer, wait.is_certain});
    }
  }

  /// The search uses no recursion, since a ring may be as long as the job.
  [[nodiscard]] std::vector<int> find_cycle(bool wants_certain) const {
    std::map<int, bool> is_on_path;
    for (const auto &[start, start_edges] : nodes_) {
      if (!is_on_path.emplace(start, true).second) continue;
      for (std::vector<Step> path = {{start}}; !path.empty();) {
        const std::vector<Edge> &edges = nodes_.at(path.back().node);
        if (path.back().edges_tried == edges.size()) {
          is_on_path[path.back().node] = false;
          path.pop_back();
          continue;
        }
        const Edge edge = edges[path.back().edges_tried++];
        if ((wants_certain && !edge.is_certain) || !nodes_.contains(edge.node)) continue;
        const auto [seen, is_new] = is_on_path.emplace(edge.node, true);
        if (is_new)
          path.push_back({edge.node});
        else if (seen->second)
          return ranks_from(edge.node, path);
      }
    }
    return {};
  }

private:
  struct Edge {
    int node;
    bool is_certain;
  };
  struct Step {
    int node;
    std::size_t edges_tried = 0;
  };

  static std::vector<int> ranks_from(int node, const std::vector<Step> &path) {
    std::vector<int> cycle;
    for (auto step = std::ranges::find(path, node, &Step::node); step != path.end(); ++step)
      if (step->node >= 0) cycle.push_back(step->node);
    std::ranges::rotate(cycle, std::ranges::min_element(cycle));
    return cycle;
  }

  std::map<int, std::vector<Edge>> nodes_; // collectives are negative
};

} // namespace

Wait wait_in(const Record &hang) {
  Wait wait;
  wait.rank = hang.process.rank.value_or(0);
  for (const Operation &operation : hang.operations) {
    if (operation.role == report::kCurrentRole) wait.call = operation.call;
    if (operation.role == report::kCurrentRole || operation.role == report::kAwaitedRole)
      add_peers(operation, wait);
  }
  wait.is_certain =
      wait.other_peers.empty() &&
      (wait.collective.empty()
           ? wait.peers.size() == 1
           : wait.peers.empty() && needs_every_rank(*mpi::find_call(wait.collective)));
  return wait;
}

Hang explain_hang(const std::string &job, int rank_count, const std::vector<Wait> &waits) {
  RankSet reporters;
  std::map<std::string, RankSet> collectives;
  std::map<std::string, std::pair<const Wait *, RankSet>> alike;
  for (const Wait &wait : waits) {
    reporters.insert(wait.rank);
    if (!wait.collective.empty()) collectives[wait.collective].insert(wait.rank);
    auto &[sample, ranks] =
        alike[wait.call + wait.peers.text() + wait.collective + wait.other_peers];
    sample = &wait;
    ranks.insert(wait.rank);
  }

  Hang hang;
  hang.job = job;
  hang.silent = reporters.complement(rank_count);
  for (const auto &[key, group] : alike) {
    const auto &[wait, ranks] = group;
    const bool is_in_collective = wait->peers.empty() && !wait->collective.empty();
    hang.groups.push_back(
        {ranks, wait->call,
         is_in_collective ? collectives[wait->collective].complement(rank_count) : wait->peers,
         wait->other_peers});
  }
  std::ranges::sort(hang.groups, {}, [](const WaitGroup &group) {
    return std::pair<int, std::string_view>(group.ranks.ranges().begin()->first, group.call);
  });

  const WaitGraph graph(waits, collectives);
  hang.cycle = graph.find_cycle(/*wants_certain=*/true);
  hang.is_cycle_certain = !hang.cycle.empty();
  if (hang.cycle.empty()) hang.cycle = graph.find_cycle(/*wants_certain=*/false);
  return hang;
}

} // namespace reqsan::merge
