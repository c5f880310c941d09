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

/// Returns the compiler's answer to these options. If it cannot be run, the error ends in `advice`.
std::string ask_compiler(const Choice &choice, const Words &options, const std::string &advice);

} // namespace reqsan::tools
