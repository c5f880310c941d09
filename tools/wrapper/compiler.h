#pragma once

#include "toolchain/language.h"

#include <optional>
#include <string>

namespace reqsan::tools {

struct Choice {
  Words command;       // such as {"ccache", "clang"}
  std::string subject; // what was chosen and by what, as the start of a message
};

/// Returns the compiler that an option chose, or else the environment. Throws if a wrapper is
/// asking this one what compiler it is.
std::optional<Choice> users_choice(const Language &language, const std::string &chosen_by_option);

/// Returns the output of a command that asks a compiler what it is.
std::string ask_compiler(const Words &command);

/// Returns the Clang that an option chose, or else the environment, or else the build. Throws if it
/// is missing or could not load the plugin. Only one that the user chose is asked for its version.
Words choose_compiler(const Language &language, const std::string &chosen_by_option);

} // namespace reqsan::tools
