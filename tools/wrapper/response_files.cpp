#include "wrapper/response_files.h"

#include "common/support/input.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace reqsan::tools {
namespace {

Words expand(const Words &words, std::vector<std::filesystem::path> &open_files) {
  Words expanded;
  for (const std::string &word : words) {
    std::error_code error;
    const auto file =
        word.starts_with('@') ? std::filesystem::canonical(word.substr(1), error) : "";
    if (!is_regular_file(file, error) || std::ranges::find(open_files, file) != open_files.end()) {
      expanded.push_back(word);
      continue;
    }
    open_files.push_back(file);
    const Words contents = split_words(read_file(file, SIZE_MAX).value_or(""));
    std::ranges::move(expand(contents, open_files), std::back_inserter(expanded));
    open_files.pop_back();
  }
  return expanded;
}

} // namespace

// Unlike in a shell, a backslash escapes the next character within either kind of quotes.
Words split_words(std::string_view text) {
  Words words(1);
  char open_quote = '\0';
  for (std::size_t place = 0; place < text.size(); ++place) {
    const char sign = text[place];
    if (sign == '\\' && place + 1 < text.size())
      words.back() += text[++place];
    else if (open_quote != '\0' && sign == open_quote)
      open_quote = '\0';
    else if (open_quote == '\0' && (sign == '"' || sign == '\''))
      open_quote = sign;
    else if (open_quote == '\0' && std::isspace(static_cast<unsigned char>(sign)) != 0)
      words.emplace_back();
    else
      words.back() += sign;
  }
  std::erase(words, "");
  return words;
}

Words expand_response_files(const Words &arguments) {
  std::vector<std::filesystem::path> open_files;
  return expand(arguments, open_files);
}

} // namespace reqsan::tools
