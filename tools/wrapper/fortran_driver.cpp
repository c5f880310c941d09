#include "toolchain/build_config.h"
#include "toolchain/flags.h"
#include "toolchain/installation.h"
#include "wrapper/compiler.h"
#include "wrapper/driver.h"

#include <cstdlib>
#include <stdexcept>

namespace reqsan::tools {
namespace {

struct Identity {
  enum class Kind : std::uint8_t { Gfortran, Flang, Other } kind = Kind::Other;
  long major_version = 0;
};

long number_after(const std::string &line, const std::string &text) {
  const std::size_t found = line.find(text);
  if (found == std::string::npos) return 0;
  return std::strtol(line.c_str() + found + text.size(), nullptr, 10);
}

// Parses a line such as "GNU Fortran (Debian 12.2.0-14) 12.2.0" or "Debian flang-new version 19.1.7
// (3)". Macros would be surer, but flang cannot list them.
Identity identify(const std::string &output) {
  const std::string line = output.substr(0, output.find('\n'));
  if (line.starts_with("GNU Fortran")) return {Identity::Kind::Gfortran, number_after(line, ") ")};
  if (line.find("flang") != std::string::npos)
    return {Identity::Kind::Flang, number_after(line, " version ")};
  return {};
}

bool loads_plugin(const Identity &identity) {
  return identity.kind == Identity::Kind::Flang &&
         std::to_string(identity.major_version) == build::kLlvmMajorVersion;
}

Identity identify_or_explain(const Language &language, const Choice &choice) {
  const std::string advice = ". Install gfortran or flang " +
                             std::string(build::kLlvmMajorVersion) + ", and name it in " +
                             language.compiler_variable + " if need be.";
  const Identity identity = identify(ask_compiler(choice, {"--version"}, advice));
  if (choice.command.back() == language.compiler || identity.kind == Identity::Kind::Gfortran ||
      loads_plugin(identity))
    return identity;
  const std::string what = identity.kind == Identity::Kind::Flang
                               ? "is flang " + std::to_string(identity.major_version)
                               : "is neither gfortran nor flang";
  throw std::runtime_error(choice.subject + what + advice);
}

// Flang lacks the options by which Clang tells the plugin of the extra checks.
void refuse_extra_checks(const ExtraChecks &checks) {
  if (!checks.accesses && checks.contracts_files.empty() && checks.ignore_lists.empty()) return;
  const char *file_option =
      checks.ignore_lists.empty() ? "--reqsan-contracts" : "--reqsan-ignorelist";
  throw std::runtime_error(std::string(checks.accesses ? "--reqsan-accesses" : file_option) +
                           " needs ReqSan's pass in Clang, and does not work for Fortran. Give it "
                           "to reqsan-cc and reqsan-c++ only.");
}

Words include_flags(Words flags) {
  std::erase_if(flags, [](const std::string &flag) { return !flag.starts_with("-I"); });
  return flags;
}

} // namespace

Driver fortran_driver(const Language &language, const CommandLine &command_line) {
  refuse_extra_checks(command_line.extra_checks);
  if (language.compiler.empty())
    throw std::runtime_error("MPI had no working mpif90 beside its mpicc when ReqSan was built. "
                             "Install MPI's Fortran bindings, and build ReqSan again with "
                             "-DREQSAN_MPIFORT=/path/to/mpif90.");
  const Choice choice_of_mpi{{language.compiler},
                             "'" + language.compiler + "', chosen by MPI's mpif90, "};
  const Choice choice = users_choice(language, command_line.compiler).value_or(choice_of_mpi);
  const Identity identity = identify_or_explain(language, choice);

  Driver driver{.compiler = choice.command,
                .leading_flags = language.mpi_leading_flags,
                .mpi_compile_flags = language.mpi_compile_flags,
                .mpi_link_flags = concatenate({language.mpi_link_flags, keep_mpi_flags()})};
  if (loads_plugin(identity)) {
    if (driver.compiler.back() != language.compiler) { // MPI's other flags are meant for gfortran
      driver.leading_flags = include_flags(driver.leading_flags);
      driver.mpi_compile_flags = include_flags(driver.mpi_compile_flags);
    }
    driver.leading_flags.push_back(build::kPluginFlag + plugin_path_without_suffix().string());
  }
  if (identity.kind == Identity::Kind::Gfortran &&
      identity.major_version >= build::kGfortranFlagSince)
    driver.leading_flags.emplace_back(build::kGfortranFlag);
  driver.leading_flags.emplace_back(build::kMacroFlag);
  return driver;
}

} // namespace reqsan::tools
