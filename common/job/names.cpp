#include "common/job/names.h"

#include "common/support/proc_files.h"

#include <climits>

#include <unistd.h>

namespace reqsan {
namespace {

/// Returns a /proc file with a NUL in front, so that a NUL stands before every word.
std::string words_of(int pid, const char *file) { return '\0' + file_of_process(pid, file); }

/// Returns the text from the end of `start` up to the next NUL.
std::string text_after(const std::string &text, const std::string &start) {
  const std::size_t place = text.find(start);
  return place != std::string::npos ? text.c_str() + place + start.size() : "";
}

std::string value_of_option(const std::string &command, const std::string &option) {
  return text_after(command, '\0' + option + '\0');
}

std::string value_of_variable(const std::string &environment, const std::string &name) {
  return text_after(environment, '\0' + name + '=');
}

/// Hydra puts no name in the environment, but each proxy knows the address of its mpiexec.
std::optional<std::string> name_from_hydra(int pid) {
  while ((pid = parent_of(pid)) != 0) {
    const std::string command = words_of(pid, "cmdline");
    if (!std::string_view(command.c_str() + 1).ends_with("pmi_proxy")) continue;
    std::string address = value_of_option(command, "--control-port");
    const std::string group = value_of_option(command, "--pgid"); // MPI_Comm_spawn makes more
    if (address.empty()) continue;
    if (!group.empty() && group != "0") address += '.' + group;
    return address;
  }
  return std::nullopt;
}

} // namespace

std::string host_name() {
  char name[HOST_NAME_MAX + 1] = {};
  gethostname(name, HOST_NAME_MAX);
  return name;
}

// Slurm comes last, since other launchers run inside its jobs.
std::optional<std::string> job_name_of(int pid) {
  if (std::optional<std::string> name = name_from_hydra(pid)) return name;
  const std::string environment = words_of(pid, "environ");
  if (std::string name = value_of_variable(environment, "PMIX_NAMESPACE"); !name.empty())
    return name;
  const std::string step = value_of_variable(environment, "SLURM_STEP_ID");
  if (step.empty()) return std::nullopt;
  return value_of_variable(environment, "SLURM_JOB_ID") + '.' + step;
}

} // namespace reqsan
