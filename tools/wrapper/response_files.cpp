#include "wrapper/response_files.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

namespace reqsan::tools {
namespace {

using Paths = std::vector<std::filesystem::path>;

// Unlike in a shell, a backslash escapes the next character within either kind of quotes.
Words split(std::istream &text) {
  Words words;
  std::string word;
  char open_quote = '\0';
  for (char character = '\0'; text.get(character);) {
    if (character == '\\') {
      text.get(character);
      word += character;
    } else if (open_quote != '\0') {
      if (character == open_quote)
        open_quote = '\0';
      else
        word += character;
    } else if (character == '"' || character == '\'') {
      open_quote = character;
    } else if (std::isspace(static_cast<unsigned char>(character)) == 0) {
      word += character;
    } else if (!word.empty()) {
      words.push_back(std::exchange(word, {}));
    }
  }
  if (!word.empty()) words.push_back(word);
  return words;
}

std::filesystem::path regular_file_named_by(const std::string &word) {
  std::error_code ignored;
  if (!word.starts_with('@') || !std::filesystem::is_regular_file(word.substr(1), ignored))
    return {};
  return std::filesystem::canonical(word.substr(1), ignored);
}

void expand(const Words &words, Paths &open_files, Words &expanded) {
  for (const std::string &word : words) {
    const std::filesystem::path file = regular_file_named_by(word);
    if (file.empty() || std::ranges::find(open_files, file) != open_files.end()) {
      expanded.push_back(word);
      continue;
    }
    std::ifstream text(file);
    open_files.push_back(file);
    expand(split(text), open_files, expanded);
    open_files.pop_back();
  }
}

} // namespace

Words split_words(const std::string &text) {
  std::istringstream stream(text);
  return split(stream);
}

Words expand_response_files(const Words &arguments) {
  Paths open_files;
  Words expanded;
  expand(arguments, open_files, expanded);
  return expanded;
}

} // namespace reqsan::tools
