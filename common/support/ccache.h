// The wrappers and the plugin need to detect ccache, because it cannot see all of their inputs.
#pragma once

#include "common/support/proc_files.h"

#include <filesystem>
#include <unistd.h>

namespace reqsan {

/// The search goes up past a script or two, such as mpicc. It looks at each process's executable
/// and not its name, since ccache may be reached by a link that bears the compiler's name.
inline bool is_run_by_ccache() {
  constexpr int kGenerations = 3;
  int pid = getppid();
  for (int generation = 0; generation < kGenerations && pid > 1; ++generation) {
    std::error_code error;
    const std::string link = "/proc/" + std::to_string(pid) + "/exe";
    if (std::filesystem::read_symlink(link, error).filename() == "ccache") return true;
    pid = parent_of(pid);
  }
  return false;
}

} // namespace reqsan
