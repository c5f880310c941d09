// What a function's symbol tells of its source.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace reqsan::pass {

/// The symbol as the linker sees it, less the suffix of -funique-internal-linkage-names.
llvm::StringRef plain_symbol(llvm::StringRef symbol);

/// As `ns::Queue::push`: no parameters, template arguments, ABI tags or anonymous namespaces.
std::string qualified_name(llvm::StringRef symbol);

/// As `push`, from a symbol or from a name in the debug info.
std::string short_name(llvm::StringRef function);

struct MangledSignature {
  llvm::SmallVector<std::string> types; // without `this` and the ellipsis
  bool is_structor = false;             // a constructor or a destructor
};

/// Nothing for a C name.
std::optional<MangledSignature> mangled_signature(llvm::StringRef symbol);

} // namespace reqsan::pass
