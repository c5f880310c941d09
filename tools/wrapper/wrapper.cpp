#include "wrapper/wrapper.h"

#include "toolchain/flags.h"
#include "wrapper/compiler.h"
#include "wrapper/invocation.h"
#include "toolchain/process.h"
#include "wrapper/request.h"

#include <cstdlib>
#include <iostream>
#include <stdexcept>

namespace reqsan::tools {
namespace {

Words mpi_link_flags(const Language &language) {
  return concatenate({keep_mpi_flags(), language.mpi_link_flags});
}

bool wants_link_flags(Action action, const Invocation &invocation) {
  if (action == Action::ShowCompileCommand || invocation.stops_before_final_link) return false;
  // Linker flags count as input, so they would turn a query such as -v into a link.
  return invocation.has_linker_input || action == Action::ShowCommand;
}

Words compiler_command(const Language &language, const Request &request) {
  const Invocation invocation = classify(request.arguments);

  // The runtime precedes whatever MPI library the user names. MPI's own flags follow the user's,
  // as with mpicc.
  Words before = instrumentation_flags(request.extra_checks, FlagUse::Run);
  Words after = language.mpi_compile_flags;
  if (wants_link_flags(request.action, invocation)) {
    if (!invocation.static_option.empty())
      throw std::runtime_error("a program linked with " + invocation.static_option +
                               " cannot be checked: ReqSan's runtime is a shared library that "
                               "stands in front of the shared MPI library. Link without it.");
    before = concatenate({before, without_unused_warnings(runtime_link_flags())});
    after = concatenate({after, mpi_link_flags(language)});
  }
  after = without_unused_warnings(after);

  const Words compiler = {choose_compiler(language, request.compiler)};
  if (invocation.swallows_further_flags)
    return concatenate({compiler, before, after, request.arguments});
  return concatenate({compiler, before, request.arguments, after});
}

Words answer(const Language &language, const Request &request) {
  if (request.action == Action::ShowCompileFlags)
    return concatenate(
        {instrumentation_flags(request.extra_checks, FlagUse::Print), language.mpi_compile_flags});
  if (request.action == Action::ShowLinkFlags)
    return concatenate({runtime_link_flags(), mpi_link_flags(language)});
  return compiler_command(language, request);
}

} // namespace

int run_wrapper(const Language &language, const Words &arguments) {
  try {
    const Request request = parse_request(language, arguments);
    if (request.action == Action::Run) become(compiler_command(language, request));
    std::cout << to_shell_line(answer(language, request)) << '\n';
    return EXIT_SUCCESS;
  } catch (const std::exception &error) {
    std::cerr << language.wrapper_name << ": error: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}

} // namespace reqsan::tools
