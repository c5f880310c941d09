#include "pass/llvm/rules/rule_files.h"

#include "common/support/ccache.h"
#include "common/support/input.h"
#include "common/support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

namespace reqsan::pass {

using namespace llvm;

namespace {

std::string unescaped(StringRef text) {
  std::string path;
  for (; !text.empty(); text = text.drop_front()) {
    std::uint8_t byte = text.front();
    if (byte == '%' && text.size() > 2 && tryGetHexFromNibbles(text[1], text[2], byte))
      text = text.drop_front(2);
    path += static_cast<char>(byte);
  }
  return path;
}

std::vector<std::string> take_from_module(Module &module, StringRef kind) {
  std::vector<std::string> files;
  NamedMDNode *libraries = module.getNamedMetadata("llvm.dependent-libraries");
  if (libraries == nullptr) return files;
  const SmallVector<MDNode *> entries(libraries->operands());
  libraries->clearOperands();
  for (MDNode *entry : entries) {
    StringRef name = cast<MDString>(entry->getOperand(0))->getString();
    if (name.consume_front(("reqsan-" + kind + "=").str()))
      files.push_back(with_home(unescaped(name)));
    else
      libraries->addOperand(entry);
  }
  if (libraries->getNumOperands() == 0) libraries->eraseFromParent();
  return files;
}

std::vector<std::string> files_in_variable(const std::string &variable) {
  std::vector<std::string> files;
  if (const char *list = std::getenv(variable.c_str())) {
    for (const StringRef file : split(list, ':'))
      if (!file.empty()) files.push_back(with_home(file));
  }
  return files;
}

bool is_among(const std::string &file, ArrayRef<std::string> files) {
  return any_of(files, [&](const std::string &other) { return sys::fs::equivalent(file, other); });
}

} // namespace

std::vector<std::string> take_rule_files(Module &module, StringRef kind) {
  std::vector<std::string> files = take_from_module(module, kind);
  const std::string variable = "REQSAN_" + kind.upper();
  for (const std::string &file : files_in_variable(variable)) {
    if (is_among(file, files)) continue;
    files.push_back(file);
    if (!is_run_by_ccache() || is_among(file, files_in_variable("CCACHE_EXTRAFILES"))) continue;
    module.getContext().emitError(
        "ccache cannot see that " + variable + " names " + printable(file) +
        ", and would serve this object for other rules too. Add the file to CCACHE_EXTRAFILES, "
        "or compile with reqsan-cc.");
  }
  StringSet<> seen;
  erase_if(files,
           [&](const std::string &file) { return file.empty() || !seen.insert(file).second; });
  return files;
}

void warn_of_rule(const std::string &text) { errs() << "ReqSan: warning: " + text + '\n'; }

} // namespace reqsan::pass
