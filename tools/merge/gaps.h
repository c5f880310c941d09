// A gap is a reason why a run without errors still does not pass. Similar gaps are folded into one
// sentence.
#pragma once

#include "merge/invocation.h"

#include <map>

namespace reqsan::merge {

enum class GapKind : std::uint8_t {
  Inactive,
  Incomplete,
  CutRecord,
  LostErrors,
  Aborted,
  Unfinalized,
  Killed,
  EmptyFile,
  MissingRanks,
};

struct Gap {
  GapKind kind;
  std::string subject{}; // the ranks, as in "rank 1 of 3", or the cause that a process gave
  Invocation invocation{};
  std::string job{}; // the launcher's name for it, which serves where no command line is known
  std::string file{};
};

class GapList {
public:
  void add(const Gap &gap);

  [[nodiscard]] std::vector<std::string> sentences() const;

private:
  struct Group {
    InvocationList jobs;
    std::string file;
    std::int64_t files = 0;
  };

  static std::string sentence_on(GapKind kind, const std::string &subject, const Group &group);

  std::map<GapKind, std::map<std::string, Group>> groups_; // by subject
};

} // namespace reqsan::merge
