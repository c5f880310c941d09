// Finds the parameters of the source among the arguments that Clang lowered them to. It reads
// Clang's prologue, so it needs unoptimised code, and it changes no IR.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <string>

namespace llvm {
class AllocaInst;
class Argument;
class DILocalVariable;
class Function;
class Type;
} // namespace llvm

namespace reqsan::pass {

struct Parameter {
  llvm::Argument *value = nullptr;  // null unless it is one pointer or number
  llvm::AllocaInst *slot = nullptr; // where the prologue stores it
  const llvm::DILocalVariable *variable = nullptr;
  std::string name; // empty where unknown
};

struct Parameters {
  llvm::SmallVector<Parameter> known; // by their position in the source, `this` first
  bool is_complete = true;            // If false, more follow at unknown positions.
};

/// The function must be a definition.
Parameters source_parameters(llvm::Function &function);

struct Pointee {
  llvm::Type *type = nullptr; // null where unknown; void if neither a pointer nor an integer
  bool is_unsigned = false;
};

/// Returns what a pointer parameter points to, by its debug info.
Pointee declared_pointee(const Parameter &parameter);

/// Returns what a pointer parameter points to, by the function's own loads and stores through it,
/// if they agree.
Pointee accessed_pointee(const Parameter &parameter);

} // namespace reqsan::pass
