// How the plugin learns which contracts files to read.
#pragma once

#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace reqsan::pass {

/// Those of -Xclang=--dependent-lib=reqsan-contracts=FILE, where FILE may have %XX escapes. They
/// are taken out of the module, so that no linker looks for such a library.
///
/// Clang parses -mllvm options before it loads the plugin. Unlike a default function attribute,
/// this flag is one word, and reaches a module that has no function.
std::vector<std::string> take_contracts_files(llvm::Module &module);

/// Those of REQSAN_CONTRACTS, which colons separate.
std::vector<std::string> contracts_files_in_environment();

} // namespace reqsan::pass
