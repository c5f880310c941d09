// Words as a shell must be given them.
#pragma once

#include <string>
#include <string_view>

namespace reqsan {

/// Returns whether a shell takes this byte as it is, wherever it stands in a word.
bool is_plain_to_shell(unsigned char byte);

/// Returns the word in quotes, unless it needs none.
std::string shell_word(std::string_view word);

} // namespace reqsan
