#include "report/suppressions.h"

#include "report/kinds.h"
#include "support/output.h"
#include "support/spelling.h"
#include "support/text.h"

#include <algorithm>

namespace reqsan::report {
namespace {

constexpr std::string_view kAnything = "*";
constexpr std::string_view kCalledBy = " < ";
constexpr std::string_view kCrash = "crash";

/// The whole text must fit the pattern, in which '*' stands for any bytes.
bool fits(std::string_view pattern, std::string_view text) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  for (;;) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == std::string_view::npos) return text.ends_with(pattern);
    const std::size_t place = text.find(pattern.substr(0, star));
    if (place == std::string_view::npos) return false;
    text.remove_prefix(place + star);
  }
}

/// As in the other sanitizers, a plain pattern matches any part, unless '^' or '$' ties it down.
std::string for_whole_text(std::string pattern) {
  pattern = pattern.starts_with('^') ? pattern.substr(1) : '*' + pattern;
  return pattern.ends_with('$') ? pattern.substr(0, pattern.size() - 1) : pattern + '*';
}

std::string head_of(const std::string &call, const std::string &variable) {
  return call + '(' + variable + ')';
}

/// In stripped code, only the address tells one place from another.
std::string name_in_path(const SourceFrame &frame) {
  if (!frame.function.empty()) return frame.function;
  return frame.module.substr(frame.module.rfind('/') + 1) + format("+%#zx", frame.offset);
}

bool matches(std::span<const std::string> patterns, const std::string &head, const Trace &trace) {
  if (patterns.size() > 1) {
    const std::span callers = patterns.subspan(1);
    return callers.size() <= trace.size() && fits(patterns[0], head) &&
           std::ranges::equal(callers, std::span(trace).first(callers.size()), fits, {},
                              name_in_path);
  }
  const std::string pattern = for_whole_text(patterns[0]);
  return std::ranges::any_of(trace, [&](const SourceFrame &frame) {
    const auto is_named = [&](const std::string &text) {
      return !text.empty() && fits(pattern, text);
    };
    return is_named(frame.function) || is_named(frame.file) || is_named(frame.module);
  });
}

/// Where `sign` first stands after a blank, and if asked before one too.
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

std::string take_patterns(std::string_view text, Suppression &rule) {
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = find_apart(text, '<', true);
    rule.patterns.emplace_back(trimmed(text.substr(0, end)));
    if (rule.patterns.back().empty()) return "a pattern is missing. For any code, write *";
  }
  if (rule.patterns.size() > 1 && rule.patterns[0].find_first_of("(*") == std::string::npos)
    return "a path starts with the call and its variable, as in MPI_Irecv(inbox) < exchange";
  return {};
}

/// With '*' for whatever a line of the file could not hold.
std::string as_pattern(std::string_view name) {
  constexpr std::size_t kLongest = 1000;
  std::string pattern(name.substr(0, kLongest));
  for (std::size_t place = 0; place < pattern.size(); ++place) {
    const auto byte = static_cast<unsigned char>(pattern[place]);
    const bool could_part = place + 1 == pattern.size() || place == 0 ||
                            pattern[place + 1] == '<' || pattern[place + 1] == '#';
    if (byte < ' ' || byte > '~' || (byte == ' ' && could_part)) pattern[place] = '*';
  }
  if (pattern.starts_with('<') || pattern.starts_with('#')) pattern[0] = '*';
  return name.empty() || name.size() > kLongest ? pattern + '*' : pattern;
}

} // namespace

std::vector<std::size_t> rules_covering(const Report &report, std::span<const Suppression> rules) {
  const std::string variable = report.object ? report.object->name : "";
  const auto first_rule = [&](const std::string &call, const Trace &trace, const Trace &creation) {
    const std::string head = head_of(call, variable);
    return std::ranges::find_if(rules,
                                [&](const Suppression &rule) {
                                  return (rule.kind == kAnything || rule.kind == report.kind) &&
                                         (matches(rule.patterns, head, trace) ||
                                          matches(rule.patterns, head, creation));
                                }) -
           rules.begin();
  };
  if (report.kind == kCrash) return {};
  if (is_incident(report.kind) || report.operations.empty()) {
    const OperationReport *current = report.current_call();
    const std::size_t rule =
        first_rule(current != nullptr ? current->call : "", report.traces.front().trace, {});
    return std::vector(rule < rules.size() ? 1 : 0, rule);
  }
  std::vector<std::size_t> paths;
  for (const OperationReport &operation : report.operations) {
    const std::size_t rule = first_rule(operation.call, operation.origin, operation.creation);
    if (rule == rules.size()) continue;
    if (report.kind != "buffer-overlap" || rules[rule].patterns.size() == 1) return {rule};
    paths.push_back(rule);
  }
  if (paths.size() < report.operations.size()) return {};
  paths.erase(std::ranges::unique(paths).begin(), paths.end());
  return paths;
}

std::string Suppression::text() const {
  std::string line = kind + ':';
  for (const std::string &pattern : patterns)
    line += (&pattern == patterns.data() ? "" : std::string(kCalledBy)) + pattern;
  return line;
}

std::vector<RuleMistake> parse_suppressions(std::string_view text,
                                            std::vector<Suppression> &rules) {
  return read_rules(text, kSuppressionsForm, [&](std::string_view line, unsigned) -> std::string {
    if (line.starts_with('#')) return {};
    // A '#' within a word belongs to it, as in "{lambda()#1}".
    line = line.substr(0, find_apart(line, '#', false));
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) return "a rule is kind:pattern, not " + excerpt(line);
    Suppression rule;
    std::string cause = take_kind(trimmed(line.substr(0, colon)), rule);
    if (cause.empty()) cause = take_patterns(line.substr(colon + 1), rule);
    if (cause.empty()) rules.push_back(std::move(rule));
    return cause;
  });
}

std::optional<Suppression> narrowest_suppression(const std::string &kind, const std::string &call,
                                                 const std::string &variable,
                                                 std::span<const SourceFrame> frames) {
  constexpr std::size_t kMostFrames = 32;
  if (kind == kCrash || frames.empty() ||
      std::ranges::find(kKinds, kind, &KindRow::name) == std::end(kKinds))
    return std::nullopt;
  Suppression rule{kind, {as_pattern(head_of(call, variable))}};
  for (const SourceFrame &frame : frames.first(std::min(frames.size(), kMostFrames))) {
    // The addresses in other libraries change with their versions.
    const bool is_foreign = frame.function.empty() && frame.module != frames[0].module;
    rule.patterns.push_back(as_pattern(is_foreign ? "" : name_in_path(frame)));
  }
  return rule;
}

} // namespace reqsan::report
