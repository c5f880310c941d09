#include "ignore_list.h"

#include "support/input.h"
#include "support/rule_file.h"
#include "support/spelling.h"
#include "support/text.h"
#include "symbols.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <cerrno>
#include <cstring>

namespace reqsan::pass {

using namespace llvm;

namespace {

constexpr RuleFileForm kIgnoreListForm{"an ignore list", 1 << 20, 4096};

/// LLVM's parser would pass over "Fun: name" in silence, as an entry for some other tool.
std::string tidy_entry(StringRef line, std::string &tidied) {
  if (line.starts_with("#")) {
    tidied += line; // "#!special-case-list-v1" asks for regular expressions
    return {};
  }
  if (line.starts_with("[")) {
    tidied += line.lower();
    return {};
  }
  const auto [prefix, pattern] =
      line.substr(0, std::min(line.find(" #"), line.find("\t#"))).split(':');
  const std::string word = folded(trimmed(prefix));
  if (!is_contained({"fun", "src", "mainfile", "global", "type"}, word) || trimmed(pattern).empty())
    return "an entry is fun:NAME, src:FILE or mainfile:FILE";
  tidied += word + ':' + std::string(trimmed(pattern));
  return {};
}

} // namespace

std::unique_ptr<SpecialCaseList> read_ignore_list(const std::string &path, LLVMContext &context) {
  const std::string name = printable(path);
  const std::optional<std::string> text = read_file(path, kIgnoreListForm.most_bytes);
  if (!text) {
    context.emitError(name + ": cannot read this ignore list: " + std::strerror(errno));
    return nullptr;
  }
  std::string tidied;
  unsigned lines = 1;
  const auto take = [&](std::string_view line, unsigned number) {
    tidied.append(number - std::exchange(lines, number), '\n');
    return tidy_entry(line, tidied);
  };
  for (const RuleMistake &mistake : read_rules(*text, kIgnoreListForm, take))
    context.emitError(mistake.in(name));
  std::string cause;
  auto list = SpecialCaseList::create(MemoryBuffer::getMemBuffer(tidied).get(), cause);
  if (!list) context.emitError(name + ": " + printable(cause));
  return list;
}

bool is_listed(const Function &function, const SpecialCaseList &list) {
  const auto has = [&](StringRef prefix, StringRef text) {
    return list.inSection("reqsan", prefix, text);
  };
  const auto has_file = [&](StringRef prefix, StringRef path) {
    return has(prefix, path) || has(prefix, sys::path::filename(path));
  };
  const StringRef main_file = function.getParent()->getSourceFileName();
  const DISubprogram *source = function.getSubprogram();
  return has("fun", plain_symbol(function.getName())) ||
         has("fun", qualified_name(function.getName())) || has_file("mainfile", main_file) ||
         has_file("src", source != nullptr ? source->getFilename() : main_file);
}

} // namespace reqsan::pass
