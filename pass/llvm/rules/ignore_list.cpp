#include "pass/llvm/rules/ignore_list.h"

#include "common/support/input.h"
#include "common/support/rule_file.h"
#include "common/support/spelling.h"
#include "common/support/text.h"
#include "pass/llvm/ir/symbols.h"
#include "pass/llvm/rules/rule_files.h"
#include "pass/llvm/rules/sanitizer_names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <cerrno>
#include <cstring>

namespace reqsan::pass {

using namespace llvm;
using Subject = IgnoreList::Subject;

namespace {

constexpr RuleFileForm kIgnoreListForm{"an ignore list", 1 << 20, 4096};

using Matcher = std::function<bool(StringRef)>;

Expected<Matcher> compile_glob(StringRef pattern) {
  constexpr std::size_t kMostAlternatives = 1024;
  const auto text = std::make_shared<std::string>(pattern); // the glob points into it
  Expected<GlobPattern> glob = GlobPattern::create(*text, kMostAlternatives);
  if (!glob) return glob.takeError();
  return [text, glob = std::move(*glob)](StringRef name) { return glob.match(name); };
}

/// As in LLVM, a star in a regular expression stands for any text.
Expected<Matcher> compile_regex(StringRef pattern) {
  const auto regex = std::make_shared<Regex>("^(" + join(split(pattern, '*'), ".*") + ")$");
  if (std::string cause; !regex->isValid(cause))
    return createStringError(inconvertibleErrorCode(), cause);
  return [regex](StringRef name) { return regex->match(name); };
}

/// Takes a category such as "=init" off the end. The '=' of an operator starts no category.
std::string take_category(StringRef &pattern) {
  const auto [front, back] = pattern.rsplit('=');
  const StringRef word = trimmed(back);
  if (word.empty() ? front.contains("operator") : !isAlpha(word.front())) return {};
  pattern = trimmed(front);
  return folded(word);
}

/// The result is empty for a glob that may match something.
StringRef why_it_never_matches(Subject subject, StringRef glob, const Module &module) {
  if (subject == Subject::Function) {
    if (glob.contains("operator")) return {};
    if (glob.find_first_of(")<> \t") != StringRef::npos)
      return "give a function's name with no type, parameters or template arguments";
    if (glob.ends_with(".*")) return "a pattern is a glob, so write * in place of .*";
  } else {
    if (glob.ends_with("/")) return "a folder is no file; end the pattern with /*";
    if (glob.starts_with(".*") || glob.ends_with("/.*"))
      return "a pattern is a glob, so write * in place of .*";
    if (glob.starts_with("$")) return "variables are not expanded here";
    const bool is_header = is_contained({".h", ".hh", ".hpp", ".hxx"}, sys::path::extension(glob));
    if (is_header && subject == Subject::Source && module.debug_compile_units().empty())
      return "only -g tells which functions a header defines";
  }
  if (glob.contains('|') || glob.starts_with("^") || glob.ends_with("$"))
    return "a pattern is a glob, not a regular expression; give each name a line of its own";
  if (glob.starts_with("\"") || glob.starts_with("'")) return "a pattern takes no quotes";
  return {};
}

/// Only an absolute pattern sees the absolute path. Otherwise */test/* would take in a whole
/// project that happens to lie below such a folder.
bool matches_file(const IgnoreList::Entry &entry, StringRef path) {
  const StringRef plain = sys::path::remove_leading_dotslash(path);
  if (entry.matches(path) || entry.matches(plain) || entry.matches(sys::path::filename(path)))
    return true;
  if (entry.first_sign == '.' && sys::path::is_relative(path))
    return entry.matches("./" + plain.str());
  SmallString<256> absolute(path);
  if (entry.first_sign != '/' || sys::fs::make_absolute(absolute)) return false;
  sys::path::remove_dots(absolute, true);
  return entry.matches(absolute);
}

/// Reads the lines of one file. Each function returns the line's mistake, or an empty text.
class Reader {
public:
  Reader(std::string file, const Module &module, std::vector<IgnoreList::Entry> &entries)
      : file_(std::move(file)), module_(&module), entries_(&entries) {}

  std::string take_line(StringRef line, unsigned number) {
    number_ = number;
    if (number == 1 && line == "#!special-case-list-v1") has_regexes_ = true;
    if (line.starts_with("#")) return {};
    line = trimmed(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
    return line.starts_with("[") ? take_section(line) : take_entry(line);
  }

private:
  [[nodiscard]] Expected<Matcher> compile(StringRef pattern) const {
    return has_regexes_ ? compile_regex(pattern) : compile_glob(pattern);
  }

  [[nodiscard]] std::string warn(const Twine &cause) const {
    warn_of_rule(RuleMistake{number_, printable(cause.str())}.in(file_));
    return {};
  }

  std::string take_section(StringRef line) {
    if (!line.consume_front("[") || !line.consume_back("]")) return "a section's name ends with ]";
    const std::string names = line.lower();
    SmallVector<StringRef> patterns{names};
    // Clang's manual shows [a|b], which is no glob.
    if (!has_regexes_) patterns = to_vector(split(names, '|'));
    is_for_reqsan_ = false;
    bool is_for_another = false;
    for (const StringRef pattern : patterns) {
      Expected<Matcher> matches = compile(trimmed(pattern));
      if (!matches) return printable(toString(matches.takeError()));
      is_for_reqsan_ |= (*matches)("reqsan");
      is_for_another |= any_of(kSanitizerNames, *matches);
    }
    if (is_for_reqsan_ || is_for_another) return {};
    return warn("[" + line + "] names no sanitizer, so its entries have no effect. " +
                "ReqSan's section is [reqsan]");
  }

  std::string take_entry(StringRef line) {
    const std::string prefix = folded(trimmed(line.split(':').first));
    StringRef pattern = trimmed(line.split(':').second);
    const std::string category = take_category(pattern);
    if (!is_contained({"fun", "src", "mainfile", "global", "type"}, prefix) || pattern.empty())
      return "an entry is fun:NAME, src:FILE or mainfile:FILE";
    if (!is_for_reqsan_) return {};
    constexpr StringLiteral kAdvice =
        ". If it is for another sanitizer, put it in that one's section, such as [address]";
    if (prefix == "global" || prefix == "type")
      return warn("the entry has no effect, since ReqSan knows only fun:, src: and mainfile:" +
                  kAdvice);
    if (!category.empty() && category != "sanitize")
      return warn("the entry has no effect, since ReqSan's only category is =sanitize" + kAdvice);
    if (prefix == "fun") return add(Subject::Function, pattern, category.empty());
    return add(prefix == "src" ? Subject::Source : Subject::MainFile, pattern, category.empty());
  }

  std::string add(Subject subject, StringRef typed, bool ignores) {
    if (subject == Subject::Function && typed != "::") typed.consume_front("::");
    const std::string pattern = subject == Subject::Function ? typed.str() : with_home(typed);
    Expected<Matcher> matches = compile(pattern);
    if (!matches) return printable(toString(matches.takeError()));
    entries_->push_back({subject, std::move(*matches), pattern.front(), ignores});
    if (has_regexes_) return {};
    if (const StringRef cause = why_it_never_matches(subject, pattern, *module_); !cause.empty())
      return warn("the entry matches nothing: " + cause);
    if (subject == Subject::Function || !lacks_leading_folders(pattern)) return {};
    return warn("the entry does not match '" + module_->getSourceFileName() +
                "', as the compiler got it; start the pattern with */");
  }

  /// CMake, for one, gives the compiler absolute paths.
  [[nodiscard]] bool lacks_leading_folders(StringRef glob) const {
    const StringRef file = module_->getSourceFileName();
    return glob.contains('/') && !matches_file(entries_->back(), file) &&
           cantFail(compile_glob("*/" + sys::path::remove_leading_dotslash(glob).str()))(file);
  }

  std::string file_;
  const Module *module_;
  std::vector<IgnoreList::Entry> *entries_;
  unsigned number_ = 0;
  bool has_regexes_ = false;
  bool is_for_reqsan_ = true;
};

} // namespace

void IgnoreList::read_file(const std::string &path, Module &module) {
  const std::string name = printable(path);
  const std::optional<std::string> text = reqsan::read_file(path, kIgnoreListForm.most_bytes);
  if (!text) {
    module.getContext().emitError(name + ": cannot read this ignore list: " + std::strerror(errno));
    return;
  }
  Reader reader(name, module, entries_);
  const auto take = [&](std::string_view line, unsigned number) {
    return reader.take_line(line, number);
  };
  for (const RuleMistake &mistake : read_rules(*text, kIgnoreListForm, take))
    module.getContext().emitError(mistake.in(name));
}

bool IgnoreList::ignores(const Function &function) const {
  if (entries_.empty()) return false;
  const StringRef symbol = plain_symbol(function.getName());
  const std::string name = qualified_name(symbol);
  for (const Entry &entry : reverse(entries_)) {
    if (entry.subject == Subject::Function && (entry.matches(symbol) || entry.matches(name)))
      return entry.ignores;
  }
  const StringRef main_file = function.getParent()->getSourceFileName();
  const DISubprogram *debug_info = function.getSubprogram();
  const StringRef source = debug_info != nullptr ? debug_info->getFilename() : main_file;
  for (const Entry &entry : reverse(entries_)) {
    if (entry.subject != Subject::Function &&
        matches_file(entry, entry.subject == Subject::Source ? source : main_file))
      return entry.ignores;
  }
  return false;
}

} // namespace reqsan::pass
