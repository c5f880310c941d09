#include "wrapper/wrapper.h"

#include "common/support/shell.h"
#include "common/support/text.h"
#include "toolchain/flags.h"
#include "toolchain/installation.h"
#include "toolchain/process.h"
#include "wrapper/command_line.h"
#include "wrapper/invocation.h"
#include "wrapper/other_mpi.h"
#include "wrapper/outer_ccache.h"
#include "wrapper/queries.h"

#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <stdexcept>

namespace reqsan::tools {
namespace {

Words quietly(const Driver &driver, const Words &flags) {
  return driver.is_clang ? without_unused_warnings(flags) : flags;
}

bool wants_link_flags(Action action, const Invocation &invocation) {
  if (action == Action::ShowCompileCommand || invocation.stops_before_final_link) return false;
  // Linker flags count as input, so they would turn a query such as -v into a link.
  return invocation.has_linker_input || action == Action::ShowCommand;
}

Words compiler_command(const Driver &driver, const CommandLine &command_line) {
  const Invocation invocation = classify(command_line.arguments);
  refuse_other_mpi(invocation.include_folders);

  // The runtime precedes whatever MPI library the user names. MPI's own flags follow the user's,
  // as with mpicc.
  Words before = driver.leading_flags;
  Words after = concatenate(
      {driver.mpi_compile_flags, flags_for_outer_ccache(driver, invocation.only_preprocesses)});
  if (wants_link_flags(command_line.action, invocation)) {
    if (!invocation.static_option.empty())
      throw std::runtime_error("a program linked with " + invocation.static_option +
                               " cannot be checked: ReqSan's runtime is a shared library that "
                               "stands in front of the shared MPI library. Link without it.");
    before = concatenate({before, quietly(driver, runtime_link_flags())});
    if (command_line.action != Action::Run)
      after = concatenate({after, runtime_as_library_flags()});
    after = concatenate({after, driver.mpi_link_flags});
  }
  after = quietly(driver, after);

  if (invocation.swallows_further_flags)
    return concatenate({driver.compiler, before, after, command_line.arguments});
  return concatenate({driver.compiler, before, command_line.arguments, after});
}

/// The compiler answers too, since build systems know it by these two options.
void introduce_wrapper(const Language &language, const Words &arguments) {
  if (arguments == Words{"--version"}) std::cerr << version_line() + '\n';
  if (arguments != Words{"--help"}) return;
  std::cout << "Usage: " << language.wrapper_name << " [OPTION]... FILE...\n"
            << "Stands in for MPI's compiler wrapper, and adds ReqSan. See reqsan(1).\n\n"
            << "  --reqsan-accesses         Check loads and stores too (C and C++)\n"
            << "  --reqsan-contracts=FILE   Apply a contracts file (C and C++)\n"
            << "  --reqsan-ignorelist=FILE  Leave the listed code alone (C and C++)\n"
            << "  -show                     Print the command, and run nothing\n"
            << "  --showme:help             List the other queries\n"
            << "  " << std::left << std::setw(26) << language.compiler_option + "COMPILER"
            << "Run that compiler, as " << language.compiler_variable << " does\n\n"
            << "Every other option is the compiler's:\n\n"
            << std::flush;
}

} // namespace

int run_wrapper(const Language &language, ChooseDriver &choose_driver, const Words &arguments) {
  try {
    introduce_wrapper(language, arguments);
    const CommandLine command_line = parse_command_line(language, arguments);
    const Driver driver = choose_driver(language, command_line);
    if (command_line.action == Action::Run) {
      const Words command = compiler_command(driver, command_line);
      if (command_line.echoes) std::cerr << to_shell_line(command) + '\n';
      become(command);
    }
    refuse_query_with_lost_flags();
    std::cout << (makes_whole_command(command_line.action)
                      ? to_shell_line(compiler_command(driver, command_line))
                      : answer_query(language, driver, command_line.action))
              << '\n';
    return EXIT_SUCCESS;
  } catch (const std::exception &error) {
    std::cerr << language.wrapper_name << ": error: " << printable(error.what()) << '\n';
    return EXIT_FAILURE;
  }
}

} // namespace reqsan::tools
