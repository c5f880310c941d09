#include "common/reports/suppressions.h"

#include "common/reports/kinds.h"
#include "common/reports/patterns.h"
#include "common/support/output.h"
#include "common/support/spelling.h"
#include "common/support/text.h"
#include "common/support/words.h"

#include <algorithm>
#include <array>

namespace reqsan::report {
namespace {

constexpr std::string_view kAnything = "*";
constexpr const char *kHowPathsStart =
    "a path starts with the call and its variable, as in MPI_Irecv(inbox) < exchange";

using Frames = std::span<const SourceFrame>;
using Patterns = std::vector<std::string>;
using Path = std::vector<PathName>;

PathName head_of(const std::string &call, const std::string &variable) {
  return PathName(call + '(' + variable + ')');
}

/// In stripped code, only the address tells one place from another.
PathName name_in_path(const SourceFrame &frame) {
  if (!frame.function.empty()) return PathName(frame.function);
  return PathName(frame.module.substr(frame.module.rfind('/') + 1) + format("+%#zx", frame.offset));
}

Path path_of(Frames frames, Path start = {}) {
  for (const SourceFrame &frame : frames) start.push_back(name_in_path(frame));
  return start;
}

bool leads_into(const Patterns &patterns, const Path &path) {
  return patterns.size() <= path.size() &&
         std::ranges::equal(std::span(path).first(patterns.size()), patterns, &PathName::fits);
}

/// An operation or an incident, prepared for matching against many rules.
class Subject {
public:
  Subject(const PathName &head, Frames origin, Frames creation)
      : traces_{origin, creation}, paths_{path_of(origin, {head}), path_of(creation, {head})} {}

  [[nodiscard]] bool has_path(const Patterns &patterns) const {
    return leads_into(patterns, paths_[0]) || leads_into(patterns, paths_[1]);
  }

  [[nodiscard]] bool has_frame(const std::string &pattern) const {
    for (const Frames trace : traces_)
      for (const SourceFrame &frame : trace)
        for (const std::string *text : {&frame.function, &frame.file, &frame.module})
          if (!text->empty() && matches_part(pattern, *text)) return true;
    return false;
  }

private:
  std::array<Frames, 2> traces_;
  std::array<Path, 2> paths_;
};

std::vector<Subject> subjects_of(const Report &report) {
  const std::string variable = report.object ? report.object->name : "";
  std::vector<Subject> subjects;
  if (is_incident(report.kind) || report.operations.empty()) {
    const OperationReport *current = report.current_call();
    subjects.emplace_back(head_of(current != nullptr ? current->call : "", variable),
                          report.traces.front().trace, Frames());
    return subjects;
  }
  for (const OperationReport &operation : report.operations)
    subjects.emplace_back(head_of(operation.call, variable), operation.origin, operation.creation);
  return subjects;
}

/// Returns whether the rule covers the report by itself. An overlap needs more than a single path.
bool covers(const Suppression &rule, std::string_view kind, const std::vector<Subject> &subjects,
            const Path &release) {
  if (rule.patterns.size() == 1)
    return std::ranges::any_of(subjects,
                               [&](const auto &each) { return each.has_frame(rule.patterns[0]); });
  if (kind == kBufferOverlap) {
    const auto is_pair = [&](const Subject &one, const Subject &other) {
      return one.has_path(rule.patterns) && other.has_path(rule.partner);
    };
    return !rule.partner.empty() && (is_pair(subjects.front(), subjects.back()) ||
                                     is_pair(subjects.back(), subjects.front()));
  }
  return leads_into(rule.partner, release) && std::ranges::any_of(subjects, [&](const auto &each) {
           return each.has_path(rule.patterns);
         });
}

/// Finds the first `sign` that follows a blank and, with `needs_blank_after`, precedes one too.
std::size_t find_apart(std::string_view text, char sign, bool needs_blank_after) {
  for (std::size_t place = 0; place < text.size(); ++place) {
    const std::size_t blank = leading_blank(text.substr(place));
    if (blank == 0 || !text.substr(place + blank).starts_with(sign)) continue;
    const std::string_view rest = text.substr(place + blank + 1);
    if (!needs_blank_after || rest.empty() || leading_blank(rest) != 0) return place + blank;
  }
  return std::string_view::npos;
}

std::string take_kind(std::string_view word, Suppression &rule) {
  const std::string wanted = folded(word);
  const KindRow *row =
      std::ranges::find(kKinds, wanted, [](const KindRow &each) { return folded(each.name); });
  rule.kind = row != std::end(kKinds) ? row->name : word;
  if (rule.kind == kCrash) return "a crash cannot be suppressed, since the process cannot go on";
  if (row != std::end(kKinds) || word == kAnything) return {};
  std::string cause = "there is no kind " + excerpt(word) + ". Use * for any, or one of";
  for (const KindRow &each : kKinds)
    if (each.name != kCrash) cause += (&each == kKinds ? " " : ", ") + std::string(each.name);
  return cause;
}

void split_path(std::string_view text, Patterns &patterns) {
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = find_apart(text, '<', true);
    patterns.emplace_back(trimmed(text.substr(0, end)));
  }
}

std::string take_patterns(std::string_view text, Suppression &rule) {
  // Outside a path's functions, '@' is mere text.
  const std::size_t functions = std::min(find_apart(text, '<', true), text.size());
  const std::size_t partner = find_apart(text.substr(functions), '@', true);
  if (partner != std::string_view::npos) {
    split_path(text.substr(functions + partner + 1), rule.partner);
    text = text.substr(0, functions + partner);
  }
  split_path(text, rule.patterns);
  if (std::ranges::any_of(rule.patterns, &std::string::empty) ||
      std::ranges::any_of(rule.partner, &std::string::empty))
    return "a pattern is missing. For any code, write *";
  if (rule.patterns.size() > 1 && rule.patterns[0].find_first_of("(*") == std::string::npos &&
      !is_abridged(rule.patterns[0]))
    return kHowPathsStart;
  return {};
}

bool can_be_head(std::string_view pattern) {
  return is_abridged(pattern) || pattern.ends_with('*') ||
         (pattern.ends_with(')') && pattern.find_first_of("(*") != std::string_view::npos);
}

/// Accepts "MPI_Irecv" or "MPI_Irecv(inbox)", for example, but not a user's "MPI_Helper::post".
bool names_mpi_call(std::string_view pattern) {
  constexpr std::string_view kPrefix = "MPI_";
  if (!pattern.starts_with(kPrefix) || pattern.size() < kPrefix.size() + 2) return false;
  const std::size_t end = pattern.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", 5);
  return pattern[4] >= 'A' && pattern[4] <= 'Z' &&
         (end == std::string_view::npos || pattern[end] == '(');
}

/// Explains a habit from other tools in a pattern (without its '^' and '$'), or returns null.
const char *why_no_frame_has(std::string_view pattern) {
  const std::size_t last = pattern.find_last_not_of("0123456789");
  if (last != std::string_view::npos && last + 1 != pattern.size() && pattern[last] == ':')
    return "rules have no line numbers. Name the function or the file alone";
  if (pattern.starts_with("~/")) return "'~' is not expanded. Write */ in its place";
  if (pattern.starts_with("_Z")) return "functions go by their demangled names, as in reports";
  if (pattern.size() > 1 && (pattern[0] == '"' || pattern[0] == '\'') &&
      pattern.back() == pattern[0])
    return "quotes count as part of the name. Leave them out";
  for (const std::string_view prefix : {"fun:", "src:", "obj:"})
    if (pattern.starts_with(prefix) && !pattern.substr(prefix.size()).starts_with(':'))
      return "a pattern has no prefix such as fun: or src:";
  return nullptr;
}

const char *why_plain_rule_is_idle(std::string_view pattern) {
  if (pattern == "^$") return "no frame has an empty name";
  if (pattern.starts_with('^')) pattern.remove_prefix(1);
  if (pattern.ends_with('$')) pattern.remove_suffix(1);
  if (names_mpi_call(pattern))
    return "MPI's own calls are not among the frames. Write a path, with blanks around each '<', "
           "as in MPI_Irecv(*) < *";
  return why_no_frame_has(pattern);
}

const char *why_idle(const Suppression &rule) {
  if (rule.patterns.size() == 1) return why_plain_rule_is_idle(rule.patterns[0]);
  if (!rule.partner.empty() && rule.kind != kAnything && rule.kind != kBufferOverlap &&
      rule.kind != kRequestOutlivesHeap)
    return "only buffer-overlap and request-outlives-heap have a second place to name after '@'";
  if (!can_be_head(rule.patterns[0]) ||
      (rule.kind == kBufferOverlap && !rule.partner.empty() && !can_be_head(rule.partner[0])))
    return kHowPathsStart;
  for (const Patterns *path : {&rule.patterns, &rule.partner})
    for (const std::string &pattern : *path) {
      if (pattern.starts_with('^') || pattern.ends_with('$'))
        return "a path matches whole names, and takes no '^' or '$'";
      if (const char *cause = why_no_frame_has(pattern)) return cause;
    }
  return nullptr;
}

void append_patterns(Frames frames, std::size_t most_bytes, Patterns &patterns) {
  for (const SourceFrame &frame : frames) {
    const bool will_move =
        frame.function.empty() && frame.module != frames[0].module && is_in_system_library(frame);
    patterns.push_back(will_move ? std::string(kAnything)
                                 : name_in_path(frame).pattern(most_bytes));
  }
}

} // namespace

std::vector<std::size_t> rules_covering(const Report &report, std::span<const Suppression> rules) {
  if (report.kind == kCrash || rules.empty()) return {};
  const auto first_rule = [&](const auto &holds) -> std::size_t {
    const auto applies = [&](const Suppression &rule) {
      return (rule.kind == kAnything || rule.kind == report.kind) && holds(rule);
    };
    return std::ranges::find_if(rules, applies) - rules.begin();
  };
  const std::vector<Subject> subjects = subjects_of(report);
  const Path release = report.kind == kRequestOutlivesHeap && !report.traces.empty()
                           ? path_of(without_language_frames(report.traces.front().trace))
                           : Path();
  const std::size_t whole = first_rule(
      [&](const Suppression &rule) { return covers(rule, report.kind, subjects, release); });
  if (whole != rules.size()) return {whole};
  if (report.kind != kBufferOverlap) return {};

  std::vector<std::size_t> paths;
  for (const Subject &subject : subjects) {
    const std::size_t path = first_rule([&](const Suppression &rule) {
      return rule.patterns.size() > 1 && rule.partner.empty() && subject.has_path(rule.patterns);
    });
    if (path == rules.size()) return {};
    if (paths.empty() || paths.back() != path) paths.push_back(path);
  }
  return paths;
}

std::string Suppression::text() const {
  return printable(kind + ':' + joined(patterns, " < ") + (partner.empty() ? "" : " @ ") +
                   joined(partner, " < "));
}

std::vector<RuleMistake> parse_suppressions(std::string_view text,
                                            std::vector<Suppression> &rules) {
  return read_rules(text, kSuppressionsForm,
                    [&](std::string_view line, unsigned number) -> std::string {
                      if (line.starts_with('#')) return {};
                      // A '#' within a word belongs to it, as in "{lambda()#1}".
                      line = line.substr(0, find_apart(line, '#', false));
                      const std::size_t colon = line.find(':');
                      if (colon == std::string_view::npos)
                        return "a rule is kind:pattern, not " + excerpt(line);
                      Suppression rule;
                      rule.line = number;
                      std::string cause = take_kind(trimmed(line.substr(0, colon)), rule);
                      if (cause.empty()) cause = take_patterns(line.substr(colon + 1), rule);
                      if (cause.empty()) rules.push_back(std::move(rule));
                      return cause;
                    });
}

std::vector<RuleMistake> idle_among(std::span<const Suppression> rules) {
  std::vector<RuleMistake> idle;
  for (const Suppression &rule : rules)
    if (const char *cause = why_idle(rule); cause != nullptr && idle.size() < kMostRuleMistakes)
      idle.push_back({rule.line, "the rule " + excerpt(rule.text()) + " does nothing: " + cause});
  return idle;
}

std::optional<Suppression> narrowest_suppression(const std::string &kind,
                                                 const std::string &variable,
                                                 const DefectPlace &place,
                                                 const DefectPlace &partner) {
  if (kind == kCrash || place.frames.empty() ||
      std::ranges::find(kKinds, kind, &KindRow::name) == std::end(kKinds))
    return std::nullopt;
  // Names are abridged until the line fits. Digests alone fit even with 1,000 frames in each path.
  constexpr std::size_t kMostFrames = 1000;
  const auto inner = [&](Frames all) { return all.first(std::min(all.size(), kMostFrames)); };
  for (std::size_t most_bytes = 1000;; most_bytes /= 4) {
    Suppression rule{kind, {head_of(place.call, variable).pattern(most_bytes)}};
    append_patterns(inner(place.frames), most_bytes, rule.patterns);
    if (kind == kBufferOverlap && !partner.frames.empty())
      rule.partner.push_back(head_of(partner.call, variable).pattern(most_bytes));
    append_patterns(inner(partner.frames), most_bytes, rule.partner);
    if (rule.text().size() <= kSuppressionsForm.longest_line) return rule;
  }
}

} // namespace reqsan::report
