#pragma once

#include <filesystem>

namespace reqsan::tools {

/// Changes this process's environment so that the programs it starts load the runtime first.
/// Throws if the dynamic linker cannot be given that path.
void preload(const std::filesystem::path &runtime);

} // namespace reqsan::tools
