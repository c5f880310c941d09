#pragma once

#include "toolchain/language.h"
#include "toolchain/words.h"
#include "wrapper/command_line.h"

#include <string>

namespace reqsan::tools {

/// The compiler that a wrapper runs, and the flags that suit it.
struct Driver {
  std::string compiler;
  Words leading_flags; // the user's may override these
  Words mpi_compile_flags;
  Words mpi_link_flags;
  bool is_clang = false;
};

/// These throw if the compiler is missing, or cannot do what it is asked.
Driver clang_driver(const Language &language, const CommandLine &command_line);
Driver fortran_driver(const Language &language, const CommandLine &command_line);

} // namespace reqsan::tools
