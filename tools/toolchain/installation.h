// Finds the rest of ReqSan from the running command's real path, so that the tree may be moved and
// the command may be reached by a symbolic link. Each function throws if its file is missing.
#pragma once

#include <filesystem>

namespace reqsan::tools {

std::filesystem::path plugin_path();
std::filesystem::path runtime_path();

} // namespace reqsan::tools
