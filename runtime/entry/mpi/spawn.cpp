#include "entry/mpi/spawn.h"

#include "common/support/output.h"
#include "mpi/communicators/peers.h"
#include "platform/loader/next_symbol.h"
#include "platform/process/inheritance.h"
#include "report/reporter.h"

#include <array>
#include <climits>
#include <cstdlib>
#include <deque>

#include <unistd.h>

namespace reqsan::mpi {
namespace {

constexpr const char *kEnv = "/usr/bin/env";

std::string value_in(MPI_Info info, const char *key) {
  std::array<char, PATH_MAX> value{};
  int is_set = 0;
  if (info != MPI_INFO_NULL)
    REQSAN_NEXT(PMPI_Info_get)(info, key, value.size() - 1, value.data(), &is_set);
  return value.data();
}

/// Returns the path by which env finds the same program as the launcher would. If there is none,
/// the launcher must get the command unchanged, and give its own error.
std::optional<std::string> locate(const std::string &command, MPI_Info info) {
  const std::string folder = value_in(info, "wdir");
  const auto is_program = [&](const std::string &path) {
    const std::string whole = path.starts_with('/') || folder.empty() ? path : folder + '/' + path;
    // env would take a path with '=' for a variable.
    return path.find('=') == std::string::npos && access(whole.c_str(), X_OK) == 0;
  };
  if (command.find('/') != std::string::npos)
    return is_program(command) ? std::optional(command) : std::nullopt;
  const char *search_path = std::getenv("PATH");
  const std::string places =
      value_in(info, "path") + ':' + (search_path != nullptr ? search_path : "") + ":.:";
  for (std::size_t start = 0, end = 0; (end = places.find(':', start)) != std::string::npos;
       start = end + 1) {
    std::string path = places.substr(start, end - start) + '/' + command;
    if (end != start && is_program(path)) return path;
  }
  return std::nullopt;
}

/// One command of the call, with env in front of it where possible. A Command points into itself,
/// and so must not be moved.
class Command {
public:
  Command(const char *name, char **arguments, MPI_Info info, std::vector<std::string> &settings)
      : name_(name), program_(locate(name, info)) {
    if (program_) {
      for (std::string &setting : settings) arguments_.push_back(setting.data());
      arguments_.push_back(program_->data());
    }
    for (; arguments != nullptr && *arguments != nullptr; ++arguments)
      arguments_.push_back(*arguments);
    arguments_.push_back(nullptr);
  }

  [[nodiscard]] bool is_checked() const { return program_.has_value(); }
  [[nodiscard]] const char *name() const { return program_ ? kEnv : name_; }
  char **arguments() { return arguments_.data(); }

private:
  const char *name_;
  std::optional<std::string> program_;
  std::vector<char *> arguments_;
};

/// The result is empty if an argument is missing, which is for the library to refuse.
std::deque<Command> commands_of(const Call &call, std::vector<std::string> &settings) {
  std::deque<Command> commands;
  if (call.has(Parameter::command)) {
    if (const auto *name = call.get<const char *>(Parameter::command))
      commands.emplace_back(name, call.get<char **>(Parameter::argv),
                            call.get<MPI_Info>(Parameter::info), settings);
    return commands;
  }
  const auto *names = call.get<char **>(Parameter::array_of_commands);
  const auto *arguments = call.get<char ***>(Parameter::array_of_argv);
  const auto *infos = call.get<const MPI_Info *>(Parameter::array_of_info);
  for (Word i = 0; names != nullptr && infos != nullptr && i < call[Parameter::count]; ++i) {
    if (names[i] == nullptr) return {};
    commands.emplace_back(names[i], arguments != nullptr ? arguments[i] : nullptr, infos[i],
                          settings);
  }
  return commands;
}

} // namespace

int spawn(const Call &call) {
  const auto comm = call.get<MPI_Comm>(Parameter::comm);
  // The commands mean something only at the root.
  if (!has_inheritance() || comm == MPI_COMM_NULL || rank_in(comm) != call[Parameter::root])
    return call.forward();
  std::vector<std::string> settings = inherited_settings();
  std::deque<Command> commands = commands_of(call, settings);
  if (commands.empty()) return call.forward();

  std::vector<const char *> names;
  std::vector<char **> arguments;
  for (Command &command : commands) {
    names.push_back(command.name());
    arguments.push_back(command.arguments());
  }
  if (call.has(Parameter::command)) {
    call[Parameter::command] = to_word(names[0]);
    call[Parameter::argv] = to_word(arguments[0]);
  } else {
    call[Parameter::array_of_commands] = to_word(names.data());
    call[Parameter::array_of_argv] = to_word(arguments.data());
  }
  const int result = call.forward();
  for (const Command &command : commands)
    if (result == MPI_SUCCESS && !command.is_checked())
      report::say_incomplete(format("%s started '%s', which is not found on this host, and so may "
                                    "run without ReqSan. Give its whole path.",
                                    call.binding.name, command.name()));
  return result;
}

} // namespace reqsan::mpi
