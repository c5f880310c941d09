#include "pass/llvm/ir/symbols.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/GlobalValue.h>

#include <cstdlib>
#include <memory>

namespace reqsan::pass {

using namespace llvm;

namespace {

std::string adopt(char *text) {
  const std::unique_ptr<char, decltype(&std::free)> owner(text, &std::free);
  return text == nullptr ? "" : text;
}

/// The demangler points into `symbol` from then on.
bool parse_function(ItaniumPartialDemangler &demangler, const std::string &symbol) {
  return symbol.starts_with("_Z") && !demangler.partialDemangle(symbol.c_str()) &&
         demangler.isFunction();
}

int nesting_step(char sign) {
  if (StringRef("<([{").contains(sign)) return 1;
  return StringRef(">)]}").contains(sign) ? -1 : 0;
}

/// Returns the text outside all brackets, but for the parameters that mark a local entity.
std::string without_brackets(StringRef text) {
  std::string kept;
  int depth = 0;
  while (!text.empty()) {
    if (depth == 0 && text.consume_front("(anonymous namespace)::")) continue;
    const char sign = text.front();
    if (depth == 0 && (nesting_step(sign) == 0 || sign == '(')) kept += sign;
    depth += nesting_step(sign);
    text = text.drop_front();
  }
  return kept;
}

} // namespace

StringRef plain_symbol(StringRef symbol) {
  return GlobalValue::dropLLVMManglingEscape(symbol).split(".__uniq.").first;
}

std::string qualified_name(StringRef symbol) {
  std::string plain = plain_symbol(symbol).str();
  ItaniumPartialDemangler demangler;
  if (!parse_function(demangler, plain)) return plain;
  const std::string scope =
      without_brackets(adopt(demangler.getFunctionDeclContextName(nullptr, nullptr)) + "::");
  const std::string base = adopt(demangler.getFunctionBaseName(nullptr, nullptr));
  return scope.size() > 2 ? scope + base : base;
}

std::string short_name(StringRef function) {
  const std::string plain = plain_symbol(function).str();
  ItaniumPartialDemangler demangler;
  if (parse_function(demangler, plain))
    return adopt(demangler.getFunctionBaseName(nullptr, nullptr));
  const std::string stem = plain.substr(0, plain.find('<'));
  return stem == "operator" || stem.starts_with("operator ") ? plain : stem;
}

std::optional<MangledSignature> mangled_signature(StringRef symbol) {
  const std::string plain = plain_symbol(symbol).str();
  ItaniumPartialDemangler demangler;
  if (!parse_function(demangler, plain)) return std::nullopt;
  MangledSignature signature;
  signature.is_structor = demangler.isCtorOrDtor();
  const std::string list = adopt(demangler.getFunctionParameters(nullptr, nullptr));
  std::size_t start = 1;
  int depth = 0;
  for (std::size_t index = 0; index < list.size(); ++index) {
    depth += nesting_step(list[index]);
    if (depth != 0 && (depth != 1 || list[index] != ',')) continue;
    const StringRef type = StringRef(list).slice(start, index).trim();
    if (!type.empty() && type != "...") signature.types.push_back(type.str());
    start = index + 1;
  }
  return signature;
}

} // namespace reqsan::pass
