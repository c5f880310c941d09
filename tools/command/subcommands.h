// Each function adds one subcommand of reqsan, with the callback that carries it out.
#pragma once

#include <CLI/App.hpp>

namespace reqsan::tools {

void add_flags_command(CLI::App &reqsan);

} // namespace reqsan::tools
