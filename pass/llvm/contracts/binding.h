// Fits a rule to the parameters of a function. It changes no IR.
#pragma once

#include "common/contracts/rules.h"
#include "pass/llvm/contracts/parameters.h"

#include <reqsan/abi.h>

#include <llvm/Support/Error.h>

namespace reqsan::pass {

/// A Source says where a value for the runtime comes from.
struct Source {
  llvm::Argument *argument = nullptr; // null if the rule has no such operand
  bool is_indirect = false;           // The rule is then skipped if the argument is null.
  llvm::Type *loaded_type = nullptr;  // null if the argument itself is passed on
  bool is_unsigned = false;
};

struct BoundRule {
  contracts::Verb verb = contracts::Verb::Post;
  Source token, address, size, datatype;
  abi::Measure measure = abi::Measure::Bytes;
  bool writes = false;
  std::string parameter; // This names the parameter that gives the address.
};

/// The error is the cause alone, without the place and the function.
llvm::Expected<BoundRule> bind(const contracts::Terms &terms, const Parameters &parameters);

} // namespace reqsan::pass
