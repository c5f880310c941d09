// The rules of a suppressions file, and which reports they cover. docs/suppressions.md has the
// format. Nothing here knows of the process.
#pragma once

#include "report/report.h"
#include "support/rule_file.h"

#include <span>

namespace reqsan::report {

inline constexpr RuleFileForm kSuppressionsForm{"a suppressions file", 16 << 20, 64 << 10};

struct Suppression {
  std::string kind; // "*" for any
  /// A plain rule has one pattern. A path has that of the operation, and then those of its callers.
  std::vector<std::string> patterns;

  /// As a line of the file.
  [[nodiscard]] std::string text() const;
};

/// Appends to `rules`.
std::vector<RuleMistake> parse_suppressions(std::string_view text, std::vector<Suppression> &rules);

/// The rules that cover it; none if it is to be reported. An overlap is a defect of a pair, and so
/// takes a path for each of its operations.
std::vector<std::size_t> rules_covering(const Report &report, std::span<const Suppression> rules);

/// The rule for this call on this variable through these frames, and for no other. None for a kind
/// that cannot be suppressed.
std::optional<Suppression> narrowest_suppression(const std::string &kind, const std::string &call,
                                                 const std::string &variable,
                                                 std::span<const SourceFrame> frames);

} // namespace reqsan::report
