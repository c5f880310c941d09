#include "toolchain/build_config.h"
#include "toolchain/flags.h"
#include "toolchain/installation.h"
#include "wrapper/compiler.h"
#include "wrapper/driver.h"
#include "wrapper/queries.h"

#include <stdexcept>
#include <unistd.h>

namespace reqsan::tools {
namespace {

// Macros tell the truth where --version does not: vendors reword it, and "cc" names no compiler.
std::string name_by_macros(const std::string &macros) {
  constexpr std::string_view kVersion = "#define __clang_major__ ";
  for (const std::string &line : split_at(macros, "\n"))
    if (line.starts_with(kVersion)) return "Clang " + line.substr(kVersion.size());
  return macros.find("#define __GNUC__ ") != std::string::npos ? "GCC" : "not Clang";
}

/// Returns the Clang that an option chose, or else the environment, or else the build. Throws if it
/// is missing or could not load the plugin. Only one that the user chose is asked for its version.
Words choose_compiler(const Language &language, const std::string &chosen_by_option) {
  const std::string needed = std::string("Clang ") + build::kLlvmMajorVersion;
  if (const auto choice = users_choice(language, chosen_by_option)) {
    const std::string advice = ". This build of ReqSan needs " + needed + ".";
    const std::string name =
        name_by_macros(ask_compiler(*choice, {"-E", "-dM", "-x", "c", "/dev/null"}, advice));
    if (name != needed) throw std::runtime_error(choice->subject + "is " + name + advice);
    return choice->command;
  }
  if (access(language.compiler.c_str(), X_OK) != 0)
    throw std::runtime_error(language.compiler + " is missing. Install " + needed + ", or set " +
                             language.compiler_variable + " to its path.");
  return {language.compiler};
}

} // namespace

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
