#include "command/subcommands.h"
#include "toolchain/installation.h"
#include "toolchain/process.h"

#include <algorithm>
#include <cstdlib>

namespace reqsan::tools {
namespace {

Words take_program(Words &arguments) {
  if (arguments.empty() || arguments.front() != "run") return {};
  const auto options_end = std::find_if(arguments.begin() + 1, arguments.end(), [](auto &word) {
    return word == "--" || !word.starts_with('-');
  });
  const bool has_dashes = options_end != arguments.end() && *options_end == "--";
  Words program(options_end + (has_dashes ? 1 : 0), arguments.end());
  arguments.erase(options_end, arguments.end());
  return program;
}

} // namespace

void add_run_command(CLI::App &reqsan, Words &arguments) {
  CLI::App *command = reqsan.add_subcommand("run", "Check a program that was not rebuilt");
  command->callback([program = take_program(arguments)] {
    if (program.empty()) throw CLI::RequiredError("PROGRAM");
    std::string list = runtime_path();
    if (const char *users = std::getenv("LD_PRELOAD")) list += std::string(":") + users;
    setenv("LD_PRELOAD", list.c_str(), 1);
    become(program);
  });
}

} // namespace reqsan::tools
