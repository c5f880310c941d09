#include "platform/process/open_mpi_variables.h"

#include "common/support/input.h"
#include "platform/process/check_folder.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace reqsan {
namespace {

constexpr const char *kList = "mca_base_env_list";
constexpr const char *kDelimiter = "mca_base_env_list_delimiter";

std::string variable_of(const char *parameter) { return std::string("OMPI_MCA_") + parameter; }

/// Returns the argument that holds the parameter's value, as in "--mca NAME VALUE", or null.
char **argument_of(const char *parameter, std::span<char *> arguments) {
  for (std::size_t i = 2; i < arguments.size(); ++i)
    if (std::string_view(arguments[i - 2]).ends_with("mca") &&
        std::string_view(arguments[i - 1]) == parameter)
      return &arguments[i];
  return nullptr;
}

const char *value_of(const char *parameter, std::span<char *> arguments) {
  char **argument = argument_of(parameter, arguments);
  return argument != nullptr ? *argument : std::getenv(variable_of(parameter).c_str());
}

/// Takes the file off the list that the launcher is to read. Returns false if it was not there.
bool withdraw(const std::string &file) {
  const char *value = std::getenv(kOpenMpi4Variable);
  const std::string files = value != nullptr ? value : "";
  if (!files.ends_with(file)) return false;
  if (files == file)
    unsetenv(kOpenMpi4Variable);
  else
    setenv(kOpenMpi4Variable, files.substr(0, files.size() - file.size() - 1).c_str(), 1);
  return true;
}

} // namespace

void fit_in_with_env_list(std::span<char *> arguments, const std::string &check_folder) {
  const char *users = value_of(kList, arguments);
  const std::string file = check_folder + '/' + kOpenMpiListFile;
  if (users == nullptr || !withdraw(file)) return;
  const char *delimiter = value_of(kDelimiter, arguments);
  std::string list = users;
  const std::string lines = read_file(file, SIZE_MAX).value_or("");
  for (std::size_t start = 0, end = 0; (end = lines.find('\n', start)) != std::string::npos;
       start = end + 1) {
    start += std::strlen("-x ");
    if (!list.empty()) list += delimiter != nullptr ? delimiter : ";";
    list.append(lines, start, end - start);
  }
  if (char **argument = argument_of(kList, arguments))
    *argument = (new std::string(list))->data();
  else
    setenv(variable_of(kList).c_str(), list.c_str(), 1);
}

} // namespace reqsan
