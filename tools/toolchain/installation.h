// Finds the rest of ReqSan from the running command's real path, so that the tree may be moved and
// the command may be reached by a symbolic link. A missing library throws.
#pragma once

#include <filesystem>
#include <string>

namespace reqsan::tools {

/// Returns a line such as "ReqSan 0.1.0 (LLVM 19, mpich)".
std::string version_line();

/// Throws in a build that has no plugin.
void require_plugin();

std::filesystem::path plugin_path();

/// Returns the plugin by a name that Meson does not take for a library's, unless a copy has lost
/// it.
std::filesystem::path plugin_path_without_suffix();

std::filesystem::path runtime_path();

/// Returns the stub that programs link against. It bears the runtime's name but hides its MPI
/// functions, so that the linker keeps a PMPI tool that the user names. In a copy of only the .so
/// files, the runtime itself is returned.
std::filesystem::path link_stub_path();

/// Returns the folder that holds reqsan/reqsan.h. It need not exist, since few programs include
/// that.
std::filesystem::path include_path();

} // namespace reqsan::tools
