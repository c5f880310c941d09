// What the source says of an object.
#pragma once

#include <reqsan/abi.h>

#include <llvm/ADT/StringRef.h>

#include <string>

namespace llvm {
class DIFile;
class Function;
class Value;
} // namespace llvm

namespace reqsan::pass {

/// Texts are empty and the line is 0 where unknown.
struct Description {
  std::string name;
  std::string function;
  std::string file;
  unsigned line = 0;
  abi::ObjectKind kind = abi::ObjectKind::Temporary;
  bool is_array = false;
  /// Whether the end of its lifetime is the return of its function, inlined or not.
  bool ends_with_function = false;
  /// Whether it is known to be out of scope at each setjmp that its lifetime has not begun at.
  bool dies_by_longjmp = false;
};

/// Notes on each alloca what is known of it, while names and scopes are still those of the source.
void record_descriptions(llvm::Function &function);

/// For an alloca or a byval argument.
Description describe(llvm::Value &object);

/// As a symbolizer gives it for a stack frame.
std::string path_of(const llvm::DIFile *file);

} // namespace reqsan::pass
