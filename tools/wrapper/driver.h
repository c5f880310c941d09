#pragma once

#include "common/support/words.h"
#include "toolchain/language.h"
#include "wrapper/command_line.h"

namespace reqsan::tools {

/// A Driver is the compiler that a wrapper runs, and the flags that suit it.
struct Driver {
  Words compiler;      // with a launcher such as ccache, if the user names one
  Words leading_flags; // the user's may override these
  Words mpi_compile_flags;
  Words mpi_link_flags;
  bool is_clang = false;
};

/// These throw if the compiler is missing, or cannot do what it is asked.
Driver clang_driver(const Language &language, const CommandLine &command_line);
Driver fortran_driver(const Language &language, const CommandLine &command_line);

} // namespace reqsan::tools
