#include "toolchain/flags.h"
#include "toolchain/installation.h"
#include "wrapper/compiler.h"
#include "wrapper/driver.h"
#include "wrapper/queries.h"

namespace reqsan::tools {

Driver clang_driver(const Language &language, const CommandLine &command_line) {
  require_plugin();
  const bool is_whole = makes_whole_command(command_line.action);
  const bool needs_compiler = is_whole || command_line.action == Action::ShowCompiler;
  const FlagUse query_use = is_asked_by_cmake() ? FlagUse::Print : FlagUse::Filter;
  return {.compiler = needs_compiler ? choose_compiler(language, command_line.compiler) : Words{},
          .leading_flags =
              instrumentation_flags(with_files_of_environment(command_line.extra_checks),
                                    is_whole ? FlagUse::Run : query_use),
          .mpi_compile_flags = language.mpi_compile_flags,
          .mpi_link_flags = concatenate({keep_mpi_flags(), language.mpi_link_flags}),
          .is_clang = true};
}

} // namespace reqsan::tools
