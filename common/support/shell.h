// Words as a shell must be given them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace reqsan {

/// Returns whether a shell takes the word as it is, with no quotes.
bool is_plain_word(std::string_view word);

/// Returns the word in quotes, unless it needs none.
std::string shell_word(std::string_view word);

/// Returns one line, which a POSIX shell reads back as the same words.
std::string to_shell_line(std::vector<std::string> words);

/// Writes as %XX the sign %, the comma at which -Wp splits, and every byte that a shell would
/// interpret.
std::string percent_encoded(std::string_view text);

} // namespace reqsan
