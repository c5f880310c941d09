// A Rank holds what 'reqsan ps' and 'reqsan stacks' have seen of one live process.
#pragma once

#include "common/reports/trace.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace reqsan::tools {

using report::SourceFrame;
using report::Trace;

struct Thread {
  int id = 0;
  std::string call{}; // empty outside MPI
  Trace stack{};
};

struct Rank {
  std::string job;
  std::string program{};
  std::optional<int> rank{};
  std::optional<int> rank_count{};
  std::string host{};
  int pid = 0;
  std::optional<std::int64_t> pending{};
  std::vector<Thread> threads{}; // the main one first
  std::string problem{};         // why something is missing

  /// Returns the call of the first thread that is inside MPI.
  [[nodiscard]] std::string call() const {
    for (const Thread &thread : threads)
      if (!thread.call.empty()) return thread.call;
    return {};
  }
};

using Ranks = std::vector<Rank>;

/// A Depth says how much to find out about a rank.
enum class Depth : std::uint8_t { Calls, Stacks, FullStacks };

} // namespace reqsan::tools
