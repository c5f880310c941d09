#include "platform/process/check_folder.h"

#include "common/job/launchers.h"
#include "common/job/names.h"
#include "common/support/keep_errno.h"
#include "common/support/output.h"
#include "common/support/proc_files.h"
#include "platform/loader/mpi_libraries.h"
#include "platform/loader/next_symbol.h"
#include "platform/process/open_mpi_variables.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace reqsan {
namespace {

using PathBuffer = std::array<char, PATH_MAX>;

constinit const std::string *folder = nullptr;
constinit const std::string *launch_file = nullptr;
constinit std::atomic<const std::string *> loader_file{nullptr};
constinit bool is_launcher = false;
constinit std::atomic<bool> is_rank{false};

bool only_asks_for_help() {
  constexpr std::string_view kQuestions[] = {"--version", "-version", "-V",    "--help", "-help",
                                             "-h",        "--info",   "-info", "--usage"};
  const std::vector<std::string> arguments = arguments_of(getpid());
  return arguments.size() < 2 ||
         std::ranges::find_first_of(arguments, kQuestions) != arguments.end();
}

void write_command_line(const std::string &path) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) return;
  write_all(file, command_line_of(getpid()));
  close(file);
}

/// A test's own options are to reach its ranks on other hosts too.
void pass_own_options_on() {
  const char *callers = std::getenv(kCheckOptionsVariable);
  const char *own = std::getenv("REQSAN_OPTIONS");
  if (callers != nullptr && own != nullptr && std::string_view(callers) != own)
    setenv(kCheckOptionsVariable, format("%s:%s", callers, own).c_str(), 1);
}

/// Fills `path` with the absolute path of `name` in `place`, and tells whether a file is there.
bool find_in_folder(std::string_view place, const char *name, PathBuffer &path,
                    struct stat &status) {
  std::size_t length = 0;
  if (!(place.empty() ? name : place).starts_with('/')) {
    if (getcwd(path.data(), path.size() - 1) == nullptr) return false;
    length = std::string_view(path.data()).size();
    path[length++] = '/';
  }
  std::snprintf(&path[length], path.size() - length, "%.*s%s%s", static_cast<int>(place.size()),
                place.data(), place.empty() ? "" : "/", name);
  return stat(path.data(), &status) == 0 && S_ISREG(status.st_mode);
}

bool find_on_path(const char *name, PathBuffer &path, struct stat &status) {
  const char *list = std::getenv("PATH");
  std::string_view places = list != nullptr ? list : "/bin:/usr/bin";
  for (std::size_t end = 0; end != std::string_view::npos; places.remove_prefix(end + 1)) {
    end = places.find(':');
    if (find_in_folder(places.substr(0, end), name, path, status)) return true;
  }
  return false;
}

} // namespace

void join_check() {
  const char *path = std::getenv(kCheckVariable);
  if (path != nullptr && *path != '\0') folder = new std::string(path);
}

// One launcher may start or exec another. The outermost launcher stands for the job.
void join_launch(std::span<char *> arguments) {
  if (folder == nullptr) return;
  const char *inherited = std::getenv(kLaunchVariable);
  std::string launch = inherited != nullptr ? inherited : "";
  const bool is_front_end = launcher_named(program_invocation_name) == Launcher::FrontEnd;
  const std::string own = is_front_end ? format("%s.%d", host_name().c_str(), getpid()) : "";
  const bool is_new = launch.empty() && is_front_end && !only_asks_for_help();
  if (is_new) launch = own;
  if (is_front_end) fit_in_with_env_list(arguments, *folder);
  if (launch.empty()) return;
  launch_file = new std::string(*folder + '/' + kLaunchesFolder + '/' + launch);
  is_launcher = launch == own;
  if (is_new) {
    write_command_line(*launch_file);
    setenv(kLaunchVariable, launch.c_str(), 1);
    pass_own_options_on();
  } else if (!is_launcher && was_launched()) {
    unlink(launch_file->c_str());
  }
}

const char *check_folder() { return folder != nullptr ? folder->c_str() : nullptr; }

void note_rank_of_launch() {
  const KeepErrno keep_errno;
  is_rank = true;
  if (launch_file != nullptr) unlink(launch_file->c_str());
  if (const std::string *file = loader_file.exchange(nullptr)) unlink(file->c_str());
}

void note_opened_library(const char *file) {
  if (folder == nullptr || file == nullptr || is_rank || loader_file != nullptr) return;
  const std::string_view path = file;
  if (!has_role(path.substr(path.rfind('/') + 1), kMayDefineMpi)) return;
  const KeepErrno keep_errno;
  loader_file = new std::string(
      format("%s/%s/%s.%d", folder->c_str(), kLoadersFolder, host_name().c_str(), getpid()));
  write_command_line(*loader_file);
}

void note_end_of_loader() {
  const std::string *file = loader_file.exchange(nullptr);
  // A forked child, such as the daemon that Open MPI starts, must leave its parent's file alone.
  if (file == nullptr || !file->ends_with(format(".%d", getpid()))) return;
  int is_initialised = 0;
  if (void *ask = try_find_next("PMPI_Initialized"))
    reinterpret_cast<int (*)(int *)>(ask)(&is_initialised);
  if (is_initialised == 0) unlink(file->c_str());
}

void note_failed_launch() {
  if (is_launcher) unlink(launch_file->c_str());
}

void note_program(const char *name, bool searches_path) {
  if (folder == nullptr || name == nullptr) return;
  const KeepErrno keep_errno;
  PathBuffer path;
  struct stat status{};
  const bool is_bare = std::string_view(name).find('/') == std::string_view::npos;
  if (!(searches_path && is_bare ? find_on_path(name, path, status)
                                 : find_in_folder("", name, path, status)))
    return;
  // The link's name stands for the file's contents, so each program is noted once.
  PathBuffer link;
  std::snprintf(link.data(), link.size(), "%s/%s/%lx.%lx.%lx.%lx", folder->c_str(), kProgramsFolder,
                status.st_dev, status.st_ino, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
  [[maybe_unused]] const int result = symlink(path.data(), link.data());
}

} // namespace reqsan
