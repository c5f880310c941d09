#include "pass/llvm/contracts/contracts.h"

#include "common/support/text.h"
#include "pass/llvm/contracts/entry_calls.h"
#include "pass/llvm/contracts/misspellings.h"
#include "pass/llvm/ir/ir_queries.h"
#include "pass/llvm/ir/symbols.h"
#include "pass/llvm/rewrite/library_calls.h"
#include "pass/llvm/rewrite/runtime_calls.h"
#include "pass/llvm/rules/rule_files.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

namespace reqsan::pass {

using namespace llvm;
using contracts::Rule;

namespace {

/// This attribute marks the definitions that call the runtime already. The pipeline may run again,
/// with REQSAN_CONTRACTS set.
constexpr StringLiteral kAppliedAttribute = "reqsan-contracts-applied";

RuleMatches match(Module &module, ArrayRef<Rule> rules) {
  StringMap<SmallVector<const Rule *, 2>> by_name;
  for (const Rule &rule : rules) by_name[rule.terms.function].push_back(&rule);

  RuleMatches matches;
  for (GlobalValue &symbol : concat<GlobalValue>(module.functions(), module.aliases())) {
    auto *function = dyn_cast_or_null<Function>(symbol.getAliaseeObject());
    if (function == nullptr || function->isIntrinsic()) continue;
    const StringRef name = symbol.getName();
    for (const std::string &spelling : {plain_symbol(name).str(), qualified_name(name)})
      for (const Rule *rule : by_name.lookup(spelling)) matches[function].insert(rule);
  }
  return matches;
}

void report_misfit(const Rule &rule, const Function &function, const Twine &cause) {
  const std::string name = printable(demangle(plain_symbol(function.getName())));
  function.getContext().emitError(rule.place + ": the rule does not fit '" + name + "': " + cause);
}

void instrument(Function &function, const RuleSet &rules, RuntimeCalls &runtime) {
  if (function.hasFnAttribute(Attribute::Naked)) {
    report_misfit(**rules.begin(), function, "no code can be added to a naked function");
    return;
  }
  const Parameters parameters = source_parameters(function);
  SmallVector<BoundRule, 2> bound_rules;
  for (const Rule *rule : rules) {
    if (Expected<BoundRule> bound_rule = bind(rule->terms, parameters))
      bound_rules.push_back(std::move(*bound_rule));
    else
      report_misfit(*rule, function, toString(bound_rule.takeError()));
  }
  insert_entry_calls(function, qualified_name(function.getName()), bound_rules, runtime);
  function.addFnAttr(kAppliedAttribute);
}

} // namespace

bool apply_contracts(Module &module) {
  const std::vector<std::string> files = take_rule_files(module, "contracts");
  if (files.empty() || !is_host_code(module)) return !files.empty();

  contracts::RuleBook book;
  for (const std::string &file : files) book.read_file(file);
  for (const std::string &error : book.errors()) module.getContext().emitError(error);

  RuntimeCalls runtime(module);
  const RuleMatches matches = match(module, book.rules());
  record_contract_names(module, book.rules(), matches);
  for (const auto &[function, rules] : matches) {
    if (function->hasFnAttribute(kAppliedAttribute) || is_finished(*function)) continue;
    const auto posts = [](const Rule *rule) { return rule->terms.verb == contracts::Verb::Post; };
    if (!function->isDeclaration())
      instrument(*function, rules, runtime);
    else if (any_of(rules, posts))
      mark_posting_declaration(*function);
    expose_effects(*function);
  }
  return true;
}

} // namespace reqsan::pass
