// What /proc says of a process. It may end at any moment, and then all of this is empty or 0.
#pragma once

#include <string>
#include <vector>

namespace reqsan {

/// `name` is such as "maps".
std::string file_of_process(int pid, const char *name);

int parent_of(int pid);

/// The first is the program's name, as its parent gave it.
std::vector<std::string> arguments_of(int pid);
/// The same as a line for a shell. A very long one is cut.
std::string command_line_of(int pid);

/// How "maps" and the links in "fd" spell the memfd of this name.
std::string path_of_memfd(const std::string &name);

} // namespace reqsan
