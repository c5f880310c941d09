#include "wrapper/compiler.h"

#include "common/support/input.h"
#include "common/support/spelling.h"
#include "toolchain/build_config.h"
#include "toolchain/process.h"
#include "wrapper/response_files.h"

#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <system_error>
#include <unistd.h>

namespace reqsan::tools {
namespace {

// This variable is set while a compiler is asked for its version. A "compiler" that leads back to a
// wrapper would otherwise ask again, without end.
constexpr const char *kProbingVariable = "REQSAN_PROBING_COMPILER";

// Macros tell the truth where --version does not: vendors reword it, and "cc" names no compiler.
std::string predefined_macros(const Words &compiler) {
  return ask_compiler(concatenate({compiler, {"-E", "-dM", "-x", "c", "/dev/null"}}));
}

std::optional<std::string> macro_value(const std::string &macros, const std::string &name) {
  const std::string definition = "#define " + name + " ";
  const std::size_t found = macros.find(definition);
  if (found == std::string::npos) return std::nullopt;
  const std::size_t begin = found + definition.size();
  return macros.substr(begin, macros.find('\n', begin) - begin);
}

std::optional<std::string> why_unfit(const Words &compiler) {
  std::string macros;
  try {
    macros = predefined_macros(compiler);
  } catch (const std::system_error &error) {
    return "cannot be run (" + error.code().message() + ")";
  }
  if (const auto version = macro_value(macros, "__clang_major__")) {
    if (*version == build::kLlvmMajorVersion) return std::nullopt;
    return "is Clang " + *version;
  }
  if (macro_value(macros, "__GNUC__")) return "is GCC";
  return "is not Clang";
}

std::string needed_clang() { return std::string("Clang ") + build::kLlvmMajorVersion; }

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

  const char *chosen_by_environment = std::getenv(language.compiler_variable.c_str());
  if (chosen_by_environment == nullptr) return std::nullopt;
  return choice_of(chosen_by_environment, language.compiler_variable);
}

std::string ask_compiler(const Words &command) {
  setenv(kProbingVariable, "1", 1);
  std::string output = run_captured(command).output;
  unsetenv(kProbingVariable);
  return output;
}

Words choose_compiler(const Language &language, const std::string &chosen_by_option) {
  if (const auto choice = users_choice(language, chosen_by_option)) {
    if (const auto reason = why_unfit(choice->command))
      throw std::runtime_error(choice->subject + *reason + ". This build of ReqSan needs " +
                               needed_clang() + ".");
    return choice->command;
  }

  if (access(language.compiler.c_str(), X_OK) != 0)
    throw std::runtime_error(language.compiler + " is missing. Install " + needed_clang() +
                             ", or set " + language.compiler_variable + " to its path.");
  return {language.compiler};
}

} // namespace reqsan::tools
