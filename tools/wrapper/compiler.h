#pragma once

#include "toolchain/language.h"

#include <string>

namespace reqsan::tools {

/// The compiler that an option chose, or else the environment, or else the build. Throws if it is
/// missing or could not load the plugin. Only one that the user chose is asked for its version.
std::string choose_compiler(const Language &language, const std::string &chosen_by_option);

} // namespace reqsan::tools
