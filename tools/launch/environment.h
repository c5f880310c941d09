#pragma once

#include <filesystem>
#include <string>

namespace reqsan::tools {

/// Changes this process's environment so that the programs it starts load the runtime first.
/// Throws if the dynamic linker cannot be given that path.
void preload(const std::filesystem::path &runtime);

/// Preloads ASan for the next program alone, and must follow preload(). ASan tells who allocated a
/// block from its caller, so it does best with nothing in front of it.
void preload_asan(const std::string &library);

} // namespace reqsan::tools
