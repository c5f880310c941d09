#include "ignoring.h"

#include "contracts/symbols.h"
#include "contracts/syntax.h"
#include "phases.h"
#include "rule_files.h"
#include "support/input.h"
#include "support/rule_file.h"

#include <reqsan/abi.h>

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SpecialCaseList.h>

#include <cerrno>
#include <cstring>

namespace reqsan::pass {

using namespace llvm;

namespace {

constexpr StringLiteral kIgnoredAttribute = "reqsan-ignored";
constexpr RuleFileForm kIgnoreListForm{"an ignore list", 1 << 20, 4096};

/// LLVM's parser would pass over "Fun: name" in silence, as an entry for some other tool.
std::string tidy_entry(StringRef line, std::string &tidied) {
  if (line.starts_with("#")) return {};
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

std::unique_ptr<SpecialCaseList> read_ignore_list(const std::string &path, LLVMContext &context) {
  const std::string name = contracts::printable(path);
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
  if (!list) context.emitError(name + ": " + contracts::printable(cause));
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

SmallPtrSet<const Value *, 4> annotated_functions(const Module &module) {
  SmallPtrSet<const Value *, 4> functions;
  const GlobalVariable *annotations = module.getNamedGlobal("llvm.global.annotations");
  if (annotations == nullptr || !annotations->hasInitializer()) return functions;
  for (const Value *element : annotations->getInitializer()->operand_values()) {
    const auto *entry = cast<Constant>(element);
    const auto *global = dyn_cast<GlobalVariable>(entry->getOperand(1)->stripPointerCasts());
    const auto *text =
        global != nullptr ? dyn_cast<ConstantDataArray>(global->getInitializer()) : nullptr;
    if (text != nullptr && text->isCString() && text->getAsCString() == "reqsan_ignore")
      functions.insert(entry->getOperand(0)->stripPointerCasts());
  }
  return functions;
}

/// The runtime would find the death of its frame even without the pass, so it is told too.
void mark_ignored(Function &function) {
  function.addFnAttr(kIgnoredAttribute);
  const std::uint64_t mark[abi::kIgnoredMarkSize / 8] = {abi::kIgnoredMark};
  if (!function.hasPrefixData())
    function.setPrefixData(ConstantDataArray::get(function.getContext(), mark));
}

/// Inlining would bring ignored variables into a checked frame, or checked ones into an ignored
/// one.
void keep_calls_across_the_border(Function &caller) {
  for (Instruction &instruction : instructions(caller)) {
    auto *call = dyn_cast<CallBase>(&instruction);
    const Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee != nullptr && !callee->isIntrinsic() && is_ignored(*callee) != is_ignored(caller) &&
        !call->hasFnAttr(Attribute::AlwaysInline))
      call->setIsNoInline();
  }
}

} // namespace

bool mark_ignored_functions(Module &module) {
  const std::vector<std::string> files = take_rule_files(module, "ignorelist");
  if (!is_host_code(module)) return !files.empty();
  SmallVector<std::unique_ptr<SpecialCaseList>> lists;
  for (const std::string &file : files)
    if (auto list = read_ignore_list(file, module.getContext())) lists.push_back(std::move(list));

  const auto annotated = annotated_functions(module);
  bool has_marked = false;
  for (Function &function : module) {
    if (function.isDeclaration() || is_finished(function)) continue;
    if (annotated.contains(&function) ||
        function.hasFnAttribute(Attribute::DisableSanitizerInstrumentation) ||
        any_of(lists, [&](const auto &list) { return is_listed(function, *list); })) {
      mark_ignored(function);
      has_marked = true;
    }
  }
  if (!has_marked) return !files.empty();
  for (Function &function : module) keep_calls_across_the_border(function);
  return true;
}

bool is_ignored(const Function &function) { return function.hasFnAttribute(kIgnoredAttribute); }

} // namespace reqsan::pass
