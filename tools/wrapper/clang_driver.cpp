#include "toolchain/flags.h"
#include "wrapper/compiler.h"
#include "wrapper/driver.h"

namespace reqsan::tools {

Driver clang_driver(const Language &language, const Request &request) {
  const bool flags_only =
      request.action == Action::ShowCompileFlags || request.action == Action::ShowLinkFlags;
  return {.compiler = flags_only ? "" : choose_compiler(language, request.compiler),
          .leading_flags = instrumentation_flags(request.extra_checks,
                                                 flags_only ? FlagUse::Print : FlagUse::Run),
          .mpi_compile_flags = language.mpi_compile_flags,
          .mpi_link_flags = concatenate({keep_mpi_flags(), language.mpi_link_flags}),
          .is_clang = true};
}

} // namespace reqsan::tools
