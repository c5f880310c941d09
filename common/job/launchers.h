// What is known of the programs that start MPI jobs. The runtime and the tools must agree on it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace reqsan {

enum class Launcher : std::uint8_t {
  None,
  FrontEnd, // users call it, and it ends when its ranks have
  Other,    // a daemon, or a command that only asks for hosts
};

/// The file's name decides, also with a suffix as in mpiexec.hydra, mpirun_rsh or mpiexec2.
Launcher launcher_named(std::string_view path);

/// The nearest front end among the ancestors of a process. Ranks on other hosts have none.
std::optional<int> launcher_of(int pid);

// These read the environment that a launcher gave to this process.
std::optional<int> launched_rank();
std::optional<int> launched_rank_count();
/// Whether a launcher started this process or one of its ancestors. A batch script is no rank.
bool was_launched();

/// What a launcher has said of a job's size, and by which variable.
struct LaunchedSize {
  const char *variable;
  int ranks;
};
/// None unless every launcher around this process has started several ranks.
std::optional<LaunchedSize> size_if_launched_with_others();

} // namespace reqsan
