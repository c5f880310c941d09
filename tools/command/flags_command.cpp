#include "command/subcommands.h"
#include "common/support/input.h"
#include "common/support/shell.h"
#include "toolchain/build_config.h"
#include "toolchain/flags.h"

#include <iostream>

namespace reqsan::tools {

void add_flags_command(CLI::App &reqsan) {
  CLI::App *command = reqsan.add_subcommand("flags", "Print the flags that add ReqSan to a build");
  const std::string llvm = build::kLlvmMajorVersion;
  const std::string clang = llvm.empty() ? "clang" : "clang-" + llvm;
  command->footer("Example:\n  mpicc -cc=" + clang +
                  " $(reqsan flags --compile) main.c $(reqsan flags --link)");
  CLI::Option *compile = command->add_flag("--compile")
                             ->description("Flags for compiling with an mpicc that runs Clang");
  CLI::Option *link = command->add_flag("--link")->description(
      "Flags for linking; give them before any MPI library");
  const CLI::Option *accesses =
      command->add_flag("--accesses")
          ->description("Check loads and stores too, as --reqsan-accesses does")
          ->needs(compile);
  const auto add_files = [&](const char *name, const char *description) -> const CLI::Option * {
    return command->add_option(name)
        ->description(description)
        ->type_name("FILE")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->check(CLI::ExistingFile.description(""))
        ->transform([](const std::string &path) { return with_home(path); })
        ->needs(compile);
  };
  const CLI::Option *contracts = add_files(
      "--contracts", "Apply a contracts file, as --reqsan-contracts does; may be repeated");
  const CLI::Option *ignore_lists = add_files(
      "--ignorelist", "Apply an ignore list, as --reqsan-ignorelist does; may be repeated");
  const CLI::Option *without_mpi =
      command->add_flag("--without-mpi")
          ->description("Link no MPI library: for an MPI library itself, or a program with no MPI")
          ->needs(link);

  command->callback([compile, link, accesses, contracts, ignore_lists, without_mpi] {
    if (!*compile && !*link) throw CLI::RequiredError("--compile or --link");
    const ExtraChecks extra_checks{.accesses = accesses->count() != 0,
                                   .contracts_files = contracts->results(),
                                   .ignore_lists = ignore_lists->results()};
    Words flags;
    if (*compile)
      flags = instrumentation_flags(with_files_of_environment(extra_checks), FlagUse::Print);
    if (*link)
      flags = concatenate({flags, runtime_link_flags(), *without_mpi ? Words{} : keep_mpi_flags()});
    std::cout << to_shell_line(flags) << '\n';
  });
}

} // namespace reqsan::tools
