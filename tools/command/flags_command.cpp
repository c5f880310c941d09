#include "command/subcommands.h"
#include "toolchain/build_config.h"
#include "toolchain/flags.h"

#include <iostream>

namespace reqsan::tools {

void add_flags_command(CLI::App &reqsan) {
  CLI::App *command = reqsan.add_subcommand("flags", "Print the flags that add ReqSan to a build");
  command->footer("Example:\n  mpicc -cc=clang-" + std::string(build::kLlvmMajorVersion) +
                  " $(reqsan flags --compile) main.c $(reqsan flags --link)");
  CLI::Option *compile = command->add_flag("--compile")
                             ->description("Flags for compiling with an mpicc that runs Clang");
  const CLI::Option *link = command->add_flag("--link")->description(
      "Flags for linking; give them before any MPI library");
  const CLI::Option *accesses =
      command->add_flag("--accesses")
          ->description("Check loads and stores too, as --reqsan-accesses does")
          ->needs(compile);

  command->callback([compile, link, accesses] {
    if (!*compile && !*link) throw CLI::RequiredError("--compile or --link");
    Words flags;
    if (*compile) flags = instrumentation_flags({.accesses = accesses->count() != 0});
    if (*link) flags = concatenate({flags, runtime_link_flags(), keep_mpi_flags()});
    std::cout << to_shell_line(flags) << '\n';
  });
}

} // namespace reqsan::tools
