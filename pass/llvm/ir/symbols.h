// These functions read a function's source name and types from its symbol.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace reqsan::pass {

/// Returns the symbol as the linker sees it, less the suffix of -funique-internal-linkage-names.
llvm::StringRef plain_symbol(llvm::StringRef symbol);

/// Returns a name such as `ns::Queue::push`, with no parameters, template arguments, ABI tags or
/// anonymous namespaces.
std::string qualified_name(llvm::StringRef symbol);

/// Returns a name such as `push`, from a symbol or from a name in the debug info.
std::string short_name(llvm::StringRef function);

struct MangledSignature {
  llvm::SmallVector<std::string> types; // without `this` and the ellipsis
  bool is_structor = false;             // a constructor or a destructor
};

/// The result is empty for a C name.
std::optional<MangledSignature> mangled_signature(llvm::StringRef symbol);

} // namespace reqsan::pass
