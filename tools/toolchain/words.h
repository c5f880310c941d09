// Command lines are kept as separate words, so that no path is ever split or interpreted.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

namespace reqsan::tools {

using Words = std::vector<std::string>;

Words concatenate(std::initializer_list<Words> parts);

/// Returns whether a shell takes the word as it is, with no quotes.
bool is_plain_word(const std::string &word);

/// Writes as %XX the sign %, the comma at which -Wp splits, and every byte that a shell would
/// interpret.
std::string percent_encoded(const std::string &text);

/// Returns one line, which a POSIX shell reads back as the same words. Only words that need it are
/// quoted.
std::string to_shell_line(const Words &words);

} // namespace reqsan::tools
