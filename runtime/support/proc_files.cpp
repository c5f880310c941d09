#include "support/proc_files.h"

#include "support/input.h"
#include "support/output.h"

#include <charconv>

namespace reqsan {

std::string file_of_process(int pid, const char *name) {
  constexpr std::size_t kMostBytes = std::size_t{16} << 20;
  return read_file(format("/proc/%d/%s", pid, name), kMostBytes).value_or("");
}

int parent_of(int pid) {
  constexpr std::string_view kLabel = "\nPPid:\t";
  const std::string status = file_of_process(pid, "status");
  int parent = 0;
  if (const std::size_t label = status.find(kLabel); label != std::string::npos)
    std::from_chars(&status[label + kLabel.size()], status.data() + status.size(), parent);
  return parent;
}

std::string path_of_memfd(const std::string &name) { return "/memfd:" + name + " (deleted)"; }

} // namespace reqsan
