#include "toolchain/flags.h"
#include "toolchain/installation.h"
#include "wrapper/compiler.h"
#include "wrapper/driver.h"

namespace reqsan::tools {

Driver clang_driver(const Language &language, const CommandLine &command_line) {
  require_plugin();
  const bool flags_only = command_line.action == Action::ShowCompileFlags ||
                          command_line.action == Action::ShowLinkFlags;
  return {.compiler = flags_only ? "" : choose_compiler(language, command_line.compiler),
          .leading_flags = instrumentation_flags(command_line.extra_checks,
                                                 flags_only ? FlagUse::Print : FlagUse::Run),
          .mpi_compile_flags = language.mpi_compile_flags,
          .mpi_link_flags = concatenate({keep_mpi_flags(), language.mpi_link_flags}),
          .is_clang = true};
}

} // namespace reqsan::tools
