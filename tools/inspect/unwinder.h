#pragma once

#include "common/support/range.h"
#include "inspect/rank.h"

#include <map>

struct Dwfl;

namespace reqsan::tools {

/// Takes the stacks of live processes. It holds one thread at a time, and only while it unwinds.
class Unwinder {
public:
  /// Adds the stack of each of the rank's threads. `in_runtime` is an address in the file of
  /// ReqSan's runtime.
  void add_stacks(Rank &rank, Address in_runtime, Depth depth);

private:
  Trace symbolize(Dwfl *process, const std::vector<std::uint64_t> &addresses);

  /// Frames are cached by module and offset, since the ranks of a job share most of them.
  std::map<std::pair<std::string, std::uint64_t>, Trace> known_;
};

} // namespace reqsan::tools
