#include "wrapper/compiler.h"

#include "common/support/input.h"
#include "common/support/spelling.h"
#include "toolchain/process.h"
#include "wrapper/response_files.h"

#include <cstdlib>
#include <stdexcept>
#include <system_error>
#include <unistd.h>

namespace reqsan::tools {
namespace {

// This variable is set while a compiler is asked for its version. A "compiler" that leads back to a
// wrapper would otherwise ask again, without end.
constexpr const char *kProbingVariable = "REQSAN_PROBING_COMPILER";

// The text is a command, as CC is for make, unless all of it is the path of one program.
std::optional<Choice> choice_of(const std::string &text, const std::string &chosen_by) {
  Words command{with_home(trimmed(text))};
  if (access(command.front().c_str(), X_OK) != 0) {
    command = split_words(text);
    for (std::string &word : command) word = with_home(word);
  }
  if (command.empty()) return std::nullopt;
  return Choice{command, "'" + text + "', chosen by " + chosen_by + ", "};
}

} // namespace

std::optional<Choice> users_choice(const Language &language, const std::string &chosen_by_option) {
  if (std::getenv(kProbingVariable) != nullptr)
    throw std::runtime_error("the chosen compiler leads back to this wrapper");
  if (!chosen_by_option.empty()) return choice_of(chosen_by_option, language.compiler_option);
  return choice_of(value_of(language.compiler_variable), language.compiler_variable);
}

std::string ask_compiler(const Choice &choice, const Words &options, const std::string &advice) {
  try {
    setenv(kProbingVariable, "1", 1);
    std::string output = run_captured(concatenate({choice.command, options})).output;
    unsetenv(kProbingVariable);
    return output;
  } catch (const std::system_error &error) {
    throw std::runtime_error(choice.subject + "cannot be run (" + error.code().message() + ")" +
                             advice);
  }
}

} // namespace reqsan::tools
