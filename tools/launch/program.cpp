#include "launch/program.h"

#include "toolchain/process.h"

#include <cerrno>
#include <cstring>

#include <sys/stat.h>
#include <unistd.h>

namespace reqsan::tools {
namespace {

/// Returns an errno value, or 0.
int why_not_executable(const std::filesystem::path &file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return errno;
  if (S_ISDIR(status.st_mode)) return EISDIR;
  if (!S_ISREG(status.st_mode)) return EACCES;
  return access(file.c_str(), X_OK) == 0 ? 0 : errno;
}

std::filesystem::path search_path(const std::string &name) {
  bool was_denied = false;
  for (const std::string &folder : split_at(value_of("PATH", "/bin:/usr/bin") + ':', ":")) {
    auto file = std::filesystem::path(folder.empty() ? "." : folder) / name;
    const int error = why_not_executable(file);
    if (error == 0) return file;
    if (error == EACCES && access(file.c_str(), F_OK) == 0) was_denied = true;
  }
  if (was_denied) throw CannotRun(name, std::strerror(EACCES));
  // MPI's launchers do look in the working folder, so users are used to leaving out the "./".
  const std::string hint = why_not_executable(name) == 0 ? ". Write './" + name + "'" : "";
  throw CannotRun(name, "it is not on PATH" + hint, CannotRun::kNotFound);
}

} // namespace

std::filesystem::path find_program(const std::string &name) {
  if (name.find('/') == std::string::npos) return search_path(name);
  const int error = why_not_executable(name);
  if (error == 0) return name;
  throw CannotRun(name, std::strerror(error),
                  error == ENOENT ? CannotRun::kNotFound : CannotRun::kNotExecutable);
}

std::string try_to_become(const std::filesystem::path &file, Words command) {
  execvp(file.c_str(), to_argv(command).data()); // unlike execv, it runs a script that has no #!
  return errno == ENOENT ? "the interpreter that it names is missing" : std::strerror(errno);
}

} // namespace reqsan::tools
