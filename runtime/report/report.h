// A report, ready to be written. The text and the JSON are two views of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace reqsan::report {

/// Texts are empty, and the line is 0, where unknown.
struct SourceFrame {
  std::string function;
  std::string file;
  int line = 0;
  std::string module;
  std::uintptr_t offset = 0; // in the module

  [[nodiscard]] bool is_in_c_library() const { return module.ends_with("/libc.so.6"); }
  bool operator==(const SourceFrame &) const = default;
};

/// From the innermost frame outwards, inlined ones included.
using Trace = std::vector<SourceFrame>;

struct Process {
  std::optional<int> rank;
  std::optional<int> rank_count;
  int pid = 0;
  std::string host;
  std::string job{}; // the launcher's name for it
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
  std::optional<int> rank{}; // none for any
  std::optional<int> world_rank{};
  std::optional<int> tag{};
};

inline constexpr const char *kCurrentRole = "current";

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
  const char *key; // in JSON
  std::string title;
  Trace trace;
};

struct SuppressionUse {
  std::string rule;
  std::int64_t count = 0;
};

inline constexpr int kSchema = 1;

struct Report {
  std::string_view kind;
  Severity severity = Severity::Error;
  Process process;
  std::string message;
  std::optional<ObjectReport> object;
  std::vector<LabelledTrace> traces; // the first is where it was raised
  std::vector<OperationReport> operations;
  std::size_t more_operations = 0;
  std::string hint;
  std::optional<SourceFrame> blamed; // for the summary line, in place of the first origin
  std::vector<std::pair<const char *, std::int64_t>> numbers; // further fields in JSON
  std::vector<std::pair<const char *, std::string>> texts;    // the same
  std::vector<SuppressionUse> suppressions;
};

/// Such as "barrier.c:11", or the module and offset.
std::string place_of(const SourceFrame &frame);

/// Such as "#0 start_barrier barrier.c:11". They are not yet printable.
std::vector<std::string> lines_of(const Trace &trace, bool folds_recursion);

std::string as_text(const Report &report, bool in_colour);

/// One line, with its line feed.
std::string as_json(const Report &report);

} // namespace reqsan::report
