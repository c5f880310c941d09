// The rules of a suppressions file, and which reports they cover. docs/suppressions.md has the
// format. Nothing here knows of the process.
#pragma once

#include "common/reports/report.h"
#include "common/support/rule_file.h"

#include <span>

namespace reqsan::report {

inline constexpr RuleFileForm kSuppressionsForm{"a suppressions file", 16 << 20, 64 << 10};

struct Suppression {
  std::string kind; // "*" for any
  /// A plain rule has one pattern. A path has one for the operation, and then one for each caller.
  std::vector<std::string> patterns;
  /// What follows '@': the path of an overlap's other operation, or the frames of a release.
  std::vector<std::string> partner{};
  unsigned line = 0;

  /// Returns the rule as a printable line of a suppressions file.
  [[nodiscard]] std::string text() const;
};

/// Appends the rules in `text` to `rules`, and returns the mistakes that it finds.
std::vector<RuleMistake> parse_suppressions(std::string_view text, std::vector<Suppression> &rules);

/// Returns the first few rules that are well formed and yet can match no report, with the cause.
std::vector<RuleMistake> idle_among(std::span<const Suppression> rules);

/// Returns the indices of the rules that cover the report. With none, the report is to be shown.
std::vector<std::size_t> rules_covering(const Report &report, std::span<const Suppression> rules);

/// One of the places of a defect, with the frames that tell it from other defects.
struct DefectPlace {
  std::string call; // empty for a release or an exit
  std::span<const SourceFrame> frames;
};

/// Returns the rule that covers this defect and no other, or nothing if the kind takes no rule.
/// `partner` is the other operation of an overlap, or the release of a heap block without the
/// language's own frames.
std::optional<Suppression> narrowest_suppression(const std::string &kind,
                                                 const std::string &variable,
                                                 const DefectPlace &place,
                                                 const DefectPlace &partner = {});

} // namespace reqsan::report
