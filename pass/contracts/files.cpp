#include "files.h"

#include <llvm/ADT/StringExtras.h>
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

} // namespace

std::vector<std::string> take_contracts_files(Module &module) {
  std::vector<std::string> files;
  NamedMDNode *libraries = module.getNamedMetadata("llvm.dependent-libraries");
  if (libraries == nullptr) return files;
  const SmallVector<MDNode *> entries(libraries->operands());
  libraries->clearOperands();
  for (MDNode *entry : entries) {
    StringRef name = cast<MDString>(entry->getOperand(0))->getString();
    if (name.consume_front("reqsan-contracts="))
      files.push_back(unescaped(name));
    else
      libraries->addOperand(entry);
  }
  if (libraries->getNumOperands() == 0) libraries->eraseFromParent();
  return files;
}

std::vector<std::string> contracts_files_in_environment() {
  SmallVector<StringRef> files;
  if (const char *list = std::getenv("REQSAN_CONTRACTS")) SplitString(list, files, ":");
  return {files.begin(), files.end()};
}

} // namespace reqsan::pass
