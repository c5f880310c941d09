#include "wrapper/invocation.h"

#include "wrapper/response_files.h"

#include <algorithm>
#include <span>
#include <sstream>
#include <utility>

namespace reqsan::tools {
namespace {

// clang-format off
constexpr std::string_view kOptionsWithValue[] = {
    "-o", "-x", "-B", "-D", "-F", "-I", "-L", "-T", "-U", "-e", "-l", "-u", "-z",
    "-MF", "-MJ", "-MQ", "-MT", "-dependency-file", "-dumpdir",
    "-idirafter", "-imacros", "-include", "-include-pch", "-iprefix", "-iquote", "-isysroot",
    "-isystem", "-isystem-after", "-ivfsoverlay", "-iwithprefix", "-iwithprefixbefore",
    "-iwithsysroot", "-cxx-isystem", "-stdlib++-isystem",
    "-Xanalyzer", "-Xarch_device", "-Xarch_host", "-Xassembler", "-Xclang", "-Xcuda-ptxas",
    "-Xlinker", "-Xoffload-linker", "-Xopenmp-target", "-Xpreprocessor", "-mllvm",
    "-J", "-Xflang", "-fintrinsic-modules-path", "-mmlir", "-module-dir",
    "-arch", "-resource-dir", "-rpath", "-serialize-diagnostics", "-target", "-working-directory",
    "--config", "--define-macro", "--include", "--include-directory", "--language",
    "--library-directory", "--output", "--param", "--serialize-diagnostics", "--std", "--sysroot"};

constexpr std::string_view kOptionsThatStopEarly[] = {
    "-c", "-E", "-S", "-M", "-MM", "-r", "-emit-ast", "-fmodule-header", "-fsyntax-only",
    "--analyze", "--assemble", "--compile", "--dependencies", "--emit-static-lib", "--precompile",
    "--preprocess", "--user-dependencies"};
// clang-format on

constexpr std::string_view kStaticOptions[] = {"-static", "--static", "-static-pie", "-static-mpi"};
constexpr std::string_view kRelocatableLinkerOptions[] = {"-r", "--relocatable"};
constexpr std::string_view kHeaderSuffixes[] = {".h", ".H", ".hh", ".hpp", ".hxx"};

bool is_among(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

class Classifier {
public:
  void take(std::string_view word) {
    if (word == "-E" && waiting_option_.empty()) invocation_.only_preprocesses = true;
    if (!waiting_option_.empty())
      take_option(std::exchange(waiting_option_, {}), word);
    else if (options_ended_ || word == "-" || !word.starts_with('-'))
      take_file(word);
    else if (word == "--")
      options_ended_ = true;
    else if (takes_separate_value(word))
      waiting_option_ = word;
    else if (is_among(word, kOptionsThatStopEarly))
      invocation_.stops_before_final_link = true;
    else if (is_among(word, kStaticOptions))
      invocation_.static_option = word;
    else
      take_joined_option(word);
  }

  Invocation finish() {
    invocation_.swallows_further_flags = options_ended_ || !waiting_option_.empty();
    return invocation_;
  }

private:
  void take_joined_option(std::string_view word) {
    for (const std::string_view option : {"-x", "--language=", "-I", "-l", "-Wl,"})
      if (word.starts_with(option)) take_option(option, word.substr(option.size()));
  }

  void take_option(std::string_view option, std::string_view value) {
    if (option == "-x" || option.starts_with("--language")) {
      language_ = value;
    } else if (option == "-I") {
      invocation_.include_folders.emplace_back(value);
    } else if (option == "-l") {
      invocation_.has_linker_input = true;
    } else if (option == "-Xlinker") {
      take_linker_word(value);
    } else if (option == "-Wl,") {
      std::istringstream words{std::string(value)};
      for (std::string word; std::getline(words, word, ',');) take_linker_word(word);
    }
  }

  void take_linker_word(std::string_view word) {
    invocation_.has_linker_input = true;
    if (is_among(word, kRelocatableLinkerOptions)) invocation_.stops_before_final_link = true;
  }

  void take_file(std::string_view file) {
    if (!file.empty() && !is_header(file)) invocation_.has_linker_input = true;
  }

  [[nodiscard]] bool is_header(std::string_view file) const {
    if (language_ != "none") return language_.ends_with("-header");
    return std::ranges::any_of(kHeaderSuffixes,
                               [file](std::string_view suffix) { return file.ends_with(suffix); });
  }

  Invocation invocation_;
  std::string_view language_ = "none";
  std::string_view waiting_option_;
  bool options_ended_ = false;
};

} // namespace

Invocation classify(const Words &arguments) {
  const Words words = expand_response_files(arguments);
  Classifier classifier;
  for (const std::string &word : words) classifier.take(word);
  return classifier.finish();
}

bool takes_separate_value(std::string_view option) { return is_among(option, kOptionsWithValue); }

} // namespace reqsan::tools
