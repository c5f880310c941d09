// For the wrappers and the plugin, whose inputs ccache cannot all see.
#pragma once

#include "common/support/proc_files.h"

#include <filesystem>
#include <unistd.h>

namespace reqsan {

/// It looks past a script or two, such as mpicc. The name of the process would not do, since ccache
/// may be reached by a link that bears the compiler's name.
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
