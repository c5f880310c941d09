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
};

/// From the innermost frame outwards, inlined ones included.
using Trace = std::vector<SourceFrame>;

struct Process {
  std::optional<int> rank;
  std::optional<int> rank_count;
  int pid = 0;
  std::string host;
};

enum class Severity : std::uint8_t { Error, Warning, Note };

struct ObjectReport {
  std::string name;
  std::optional<std::int64_t> size;
  std::string function;
  std::string file;
  int line = 0;
};

struct OperationReport {
  std::string label; // its part in the report, such as "Pending"
  std::string call;
  std::string argument;
  std::string arguments;
  Trace origin;
  Trace creation; // of a persistent operation
};

struct LabelledTrace {
  const char *key; // in JSON
  std::string title;
  Trace trace;
};

struct Report {
  const char *kind = "";
  Severity severity = Severity::Error;
  Process process;
  std::string message;
  std::optional<ObjectReport> object;
  std::vector<LabelledTrace> traces; // the first is where it was raised
  std::vector<OperationReport> operations;
  std::size_t more_operations = 0;
  std::string hint;
  std::vector<std::pair<const char *, std::int64_t>> numbers; // further fields in JSON
  std::vector<std::pair<const char *, std::string>> texts;    // the same
};

/// A path as a reader wants it: from the working directory if it lies below that.
std::string short_path(const std::string &path);

std::string as_text(const Report &report, bool in_colour);

/// One line, with its line feed.
std::string as_json(const Report &report);

} // namespace reqsan::report
