// One line of a report file. docs/reports.md has the format.
#pragma once

#include "report/report.h"

#include <stdexcept>

namespace reqsan::merge {

using report::Severity;
using report::SourceFrame;
using report::Trace;

inline constexpr std::size_t kLongestLine = 8 << 20;
inline constexpr int kDeepestNesting = 32;

struct Peer {
  bool is_root = false;
  std::optional<int> rank; // none for any
  std::optional<int> world_rank;
};

struct Operation {
  std::string call;
  std::string arguments;
  Trace origin;
  std::string role;
  std::string communicator;
  std::vector<Peer> peers;
};

/// What a line leaves out, or has as null, is empty here.
struct Record {
  std::string line; // as it was read
  std::string kind;
  Severity severity = Severity::Note;
  report::Process process;
  std::string message;
  std::string hint;
  std::optional<report::ObjectReport> object;
  std::string returned;
  Trace stack;
  Trace death;
  Trace writer;
  std::vector<Operation> operations;
  std::int64_t posted = 0; // in a summary all, and else those so far
  std::int64_t unchecked = 0;
  int errors = 0;
  bool is_inactive = false;
  std::vector<report::SuppressionUse> suppressions;
};

const char *name_of(Severity severity);

/// The line is not JSON, which is what becomes of one that is cut short.
struct BrokenLine : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Throws std::runtime_error with the cause.
Record parse_record(std::string line);

} // namespace reqsan::merge
