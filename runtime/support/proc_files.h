// What /proc says of a process. It may end at any moment, and then all of this is empty or 0.
#pragma once

#include <string>

namespace reqsan {

/// `name` is such as "maps".
std::string file_of_process(int pid, const char *name);

int parent_of(int pid);

/// How "maps" and the links in "fd" spell the memfd of this name.
std::string path_of_memfd(const std::string &name);

} // namespace reqsan
