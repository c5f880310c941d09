#include "pass/llvm/contracts/misspellings.h"

#include "common/contracts/near_names.h"
#include "common/support/text.h"
#include "pass/llvm/contracts/binding.h"
#include "pass/llvm/ir/ir_queries.h"
#include "pass/llvm/ir/symbols.h"
#include "pass/llvm/rewrite/runtime_calls.h"
#include "pass/llvm/rules/rule_files.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <map>

namespace reqsan::pass {

using namespace llvm;
using contracts::Rule;
using contracts::Verb;

namespace {

/// The constructor runs before the program's own, which may post operations.
constexpr int kConstructorPriority = 1;
constexpr StringLiteral kRecordName = "reqsan.record_contracts";

/// Records holds the arguments of __reqsan_contract_function. The doubt is empty for a name that is
/// there.
using Records = std::map<std::string, std::string>;

/// Returns a placeholder name that stands for any function with this kind of rule. No real function
/// has it. It sorts last, so that a doubt about a rule's spelling is reported first.
std::string name_of_side(const Rule &rule) {
  return rule.terms.verb == Verb::Post ? "~ post" : "~ end";
}

/// A rule is not meant for a function that it does not fit, or that has the same rule already.
bool could_be_meant(const Rule &rule, Function &function, const RuleMatches &matches) {
  const auto is_same_rule = [&](const Rule *own) {
    return own->terms.verb == rule.terms.verb && own->terms.reads == rule.terms.reads &&
           own->terms.writes == rule.terms.writes;
  };
  return none_of(matches.lookup(&function), is_same_rule) &&
         !errorToBool(bind(rule.terms, source_parameters(function)).takeError());
}

void doubt_near_misses(Module &module, ArrayRef<Rule> rules, const RuleMatches &matches,
                       Records &records) {
  contracts::NearNames unmatched;
  for (const Rule &rule : rules)
    if (!records.contains(rule.terms.function)) unmatched.add(rule);
  if (unmatched.empty()) return;
  for (Function &function : module) {
    if (function.isDeclaration() || function.hasFnAttribute(Attribute::Naked)) continue;
    const std::string name = qualified_name(function.getName());
    if (name.starts_with("std::") || name.starts_with("__gnu_cxx::")) continue;
    for (const std::string &spelling : {name, plain_symbol(function.getName()).str()}) {
      for (const Rule *rule : unmatched.near(spelling)) {
        const std::string &typed = rule->terms.function;
        if (records.contains(typed) || !could_be_meant(*rule, function, matches)) continue;
        const std::string question =
            ("'" + Twine(typed) + "'. Did you mean '" + spelling + "'?").str();
        records[typed] = rule->place + ": the rule has no effect, since no code that was " +
                         "built with it has a function " + question;
        if (contracts::is_slip_for(typed, spelling))
          warn_of_rule(rule->place + ": this source file has no function " + printable(question));
      }
    }
  }
}

/// Posts with no end give false reports, and ends with no post check nothing.
void doubt_missing_side(ArrayRef<Rule> rules, const RuleMatches &matches, Records &records) {
  const auto file_of = [](const Rule &rule) { return StringRef(rule.place).rsplit(':').first; };
  std::set<StringRef> applied_files;
  for (const auto &[function, own_rules] : matches) {
    if (function->isDeclaration()) continue;
    for (const Rule *rule : own_rules) applied_files.insert(file_of(*rule));
  }
  for (const Rule &rule : rules) {
    if (rule.terms.verb == Verb::Release || records.contains(name_of_side(rule))) continue;
    if (!applied_files.contains(file_of(rule))) continue;
    records[name_of_side(rule)] = rule.place + ": other rules apply, but no '" +
                                  (rule.terms.verb == Verb::Post ? "post" : "complete") +
                                  "' rule does: no code that was built with it has a function '" +
                                  rule.terms.function + "'.";
  }
}

Instruction *add_constructor(Module &module) {
  Function *constructor = createSanitizerCtor(module, kRecordName);
  constructor->addFnAttr(kFinishedAttribute);
  appendToGlobalCtors(module, constructor, kConstructorPriority);
  return constructor->getEntryBlock().getTerminator();
}

} // namespace

void record_contract_names(Module &module, ArrayRef<Rule> rules, const RuleMatches &matches) {
  if (module.getFunction(kRecordName) != nullptr) return; // the pipeline runs again
  Records records;
  for (const auto &[function, own_rules] : matches) {
    for (const Rule *rule : own_rules) {
      records[rule->terms.function];
      records[name_of_side(*rule)];
    }
  }
  doubt_near_misses(module, rules, matches, records);
  doubt_missing_side(rules, matches, records);
  if (records.empty()) return;

  RuntimeCalls runtime(module);
  IRBuilder<> builder(add_constructor(module));
  for (const auto &[name, doubt] : records) {
    Constant *none = ConstantPointerNull::get(builder.getPtrTy());
    call_runtime(builder, abi::kContractFunctionSymbol,
                 {runtime.text(name), doubt.empty() ? none : runtime.text(doubt)});
  }
}

} // namespace reqsan::pass
