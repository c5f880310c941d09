#pragma once

#include "toolchain/language.h"

#include <optional>
#include <string>

namespace reqsan::tools {

struct Choice {
  std::string compiler;
  std::string chosen_by; // the option or the variable, for messages
};

/// The compiler that an option chose, or else the environment. Throws if a wrapper is asking this
/// one what compiler it is.
std::optional<Choice> users_choice(const Language &language, const std::string &chosen_by_option);

/// The output of a command that asks a compiler what it is.
std::string ask_compiler(const Words &command);

/// The Clang that an option chose, or else the environment, or else the build. Throws if it is
/// missing or could not load the plugin. Only one that the user chose is asked for its version.
std::string choose_compiler(const Language &language, const std::string &chosen_by_option);

} // namespace reqsan::tools
