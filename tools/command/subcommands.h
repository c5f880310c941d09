// Each function adds subcommands of reqsan, with the callbacks that carry them out.
#pragma once

#include "toolchain/words.h"

#include <CLI/App.hpp>

namespace reqsan::tools {

void add_flags_command(CLI::App &reqsan);

/// If the arguments are those of `reqsan run`, takes the program and its own arguments off them.
/// The parser must not see those: it would act on --help, and on the names of other subcommands.
void add_run_command(CLI::App &reqsan, Words &arguments);

/// Adds `check`, and hides its command from the parser as add_run_command does.
void add_check_command(CLI::App &reqsan, Words &arguments);

/// Adds `ps` and `stacks`, and hides their launcher from the parser as add_run_command does.
void add_inspect_commands(CLI::App &reqsan, Words &arguments);

/// Adds `report` and `suppress`.
void add_report_commands(CLI::App &reqsan);

} // namespace reqsan::tools
