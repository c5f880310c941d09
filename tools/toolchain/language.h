#pragma once

#include "toolchain/words.h"

#include <string>

namespace reqsan::tools {

/// All that differs between the wrappers.
struct Language {
  std::string wrapper_name;
  std::string compiler;          // the Clang that the plugin was built for
  std::string compiler_variable; // the environment variable that chooses another
  std::string compiler_option;   // the option that does, as in MPICH's wrappers
  Words mpi_compile_flags;
  Words mpi_link_flags;
};

} // namespace reqsan::tools
