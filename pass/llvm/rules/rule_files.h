// These functions tell the plugin which contracts files and ignore lists to read.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace reqsan::pass {

/// `kind` is "contracts" or "ignorelist". For "contracts", the result has each of these files once:
/// those of -Xclang=--dependent-lib=reqsan-contracts=FILE, where FILE may have %XX escapes, and
/// then those of REQSAN_CONTRACTS, which colons separate. The former are taken out of the module,
/// so that no linker looks for such a library.
///
/// Clang parses -mllvm options before it loads the plugin. Unlike a default function attribute,
/// this flag is one word, and reaches a module that has no function.
std::vector<std::string> take_rule_files(llvm::Module &module, llvm::StringRef kind);

/// Warns of a line that seems to have no effect. The warning is no diagnostic of the compiler's,
/// since -Werror would then refuse a file that may be right. The text must be printable.
void warn_of_rule(const std::string &text);

} // namespace reqsan::pass
