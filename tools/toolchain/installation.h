// Finds the rest of ReqSan from the running command's real path, so that the tree may be moved and
// the command may be reached by a symbolic link. A missing library throws.
#pragma once

#include <filesystem>
#include <string>

namespace reqsan::tools {

/// Such as "ReqSan 0.1.0 (LLVM 19, mpich)".
std::string version_line();

std::filesystem::path plugin_path();
std::filesystem::path runtime_path();

/// Holds reqsan/reqsan.h. It need not exist, since few programs include that.
std::filesystem::path include_path();

} // namespace reqsan::tools
