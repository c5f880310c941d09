#include "rule_files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>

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
      files.push_back(unescaped(name));
    else
      libraries->addOperand(entry);
  }
  if (libraries->getNumOperands() == 0) libraries->eraseFromParent();
  return files;
}

} // namespace

std::vector<std::string> take_rule_files(Module &module, StringRef kind) {
  std::vector<std::string> files = take_from_module(module, kind);
  if (const char *list = std::getenv(("REQSAN_" + kind.upper()).c_str()))
    for (const StringRef file : split(list, ':')) files.push_back(file.str());
  StringSet<> seen;
  erase_if(files,
           [&](const std::string &file) { return file.empty() || !seen.insert(file).second; });
  return files;
}

} // namespace reqsan::pass
