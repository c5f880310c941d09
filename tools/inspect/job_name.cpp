#include "inspect/job_name.h"

#include "inspect/proc_files.h"

#include <algorithm>

namespace reqsan::tools {
namespace {

std::string value_of_option(const Words &command, std::string_view option) {
  const auto place = std::ranges::find(command, option);
  return command.end() - place >= 2 ? place[1] : "";
}

std::string value_of_variable(const Words &environment, const std::string &name) {
  for (const std::string &entry : environment)
    if (entry.starts_with(name + '=')) return entry.substr(name.size() + 1);
  return {};
}

/// Hydra puts no name in the environment, but each proxy knows the address of its mpiexec.
std::optional<std::string> name_from_hydra(int pid) {
  for (auto parent = status_of(pid, "PPid"); !parent.empty(); parent = status_of(pid, "PPid")) {
    pid = static_cast<int>(parent[0]);
    const Words command = records_of(pid, "cmdline", '\0');
    if (command.empty() || !command[0].ends_with("pmi_proxy")) continue;
    const std::string address = value_of_option(command, "--control-port");
    const std::string group = value_of_option(command, "--pgid"); // MPI_Comm_spawn makes more
    if (!address.empty()) return address + (group.empty() || group == "0" ? "" : '.' + group);
  }
  return std::nullopt;
}

} // namespace

// Slurm comes last, since other launchers run inside its jobs.
std::optional<std::string> job_name_of(int pid) {
  if (std::optional<std::string> name = name_from_hydra(pid)) return name;
  const Words environment = records_of(pid, "environ", '\0');
  if (std::string name = value_of_variable(environment, "PMIX_NAMESPACE"); !name.empty())
    return name;
  const std::string step = value_of_variable(environment, "SLURM_STEP_ID");
  if (step.empty()) return std::nullopt;
  return value_of_variable(environment, "SLURM_JOB_ID") + '.' + step;
}

} // namespace reqsan::tools
