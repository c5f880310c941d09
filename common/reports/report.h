// A report, ready to be written. The text and the JSON are two views of it.
#pragma once

#include "common/reports/trace.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace reqsan::report {

struct Process {
  std::optional<int> rank;
  std::optional<int> rank_count;
  int pid = 0;
  std::string host;
  std::string job{}; // the launcher's name for the job
};

enum class Severity : std::uint8_t { Error, Warning, Note };
inline constexpr const char *kSeverityNames[] = {"error", "warning", "note"};

struct ObjectReport {
  std::string name;
  std::optional<std::int64_t> size;
  std::string function;
  std::string file;
  int line = 0;
};

/// One end of a transfer, or the root of a collective.
struct PeerReport {
  const char *parameter = "";
  std::optional<int> rank{}; // empty for any rank
  std::optional<int> world_rank{};
  std::optional<int> tag{};
};

inline constexpr const char *kCurrentRole = "current";
inline constexpr const char *kAwaitedRole = "awaited";

/// In JSON, a persistent operation's start follows it as a call of this name.
inline constexpr const char *kStartCall = "MPI_Start";

/// What a crash, an early exit or a hang adds about an operation.
struct Involvement {
  const char *role = "";
  std::string communicator{};
  std::vector<PeerReport> peers{};
};

struct OperationReport {
  std::string label; // its part in the report, such as "Pending"
  std::string call;
  std::string argument;
  std::string arguments;
  Trace origin;
  Trace creation; // of a persistent operation
  std::optional<Involvement> involvement{};

  [[nodiscard]] bool is_current() const {
    return involvement && std::string_view(involvement->role) == kCurrentRole;
  }
};

struct LabelledTrace {
  const char *key; // the trace's key in JSON
  std::string title;
  Trace trace;
};

struct SuppressionUse {
  std::string rule;
  std::int64_t count = 0;
};

inline constexpr int kSchema = 1;
inline constexpr int kErrorExitCode = 66;

// An End says how a process has ended, in the words of its summary.
using End = std::string_view;
inline constexpr End kFinalized = "finalize";
inline constexpr End kAborted = "abort";
inline constexpr End kSuppressedExit = "suppressed-exit";
inline constexpr End kUnfinalized = "unfinalized";

struct Report {
  std::string_view kind;
  Severity severity = Severity::Error;
  Process process;
  std::string message;
  std::optional<ObjectReport> object;
  std::vector<LabelledTrace> traces; // the first is where the report was raised
  std::vector<OperationReport> operations;
  std::size_t more_operations = 0;
  std::string hint;
  std::optional<SourceFrame> blamed; // for the summary line, in place of the first origin
  std::vector<std::pair<const char *, std::int64_t>> numbers; // further fields in JSON
  std::vector<std::pair<const char *, std::string>> texts;    // further text fields in JSON
  std::vector<SuppressionUse> suppressions;

  /// Returns the MPI call that was in progress at a crash or a hang, or null if there is none.
  [[nodiscard]] const OperationReport *current_call() const {
    return !operations.empty() && operations[0].is_current() ? operations.data() : nullptr;
  }
};

std::string as_text(const Report &report, bool in_colour);

/// Returns the report as one line of JSON, with its line feed.
std::string as_json(const Report &report);

} // namespace reqsan::report
