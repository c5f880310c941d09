// Reading without stdio, which would use the program's malloc.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace reqsan {

/// These functions stop soon after `most_bytes`, since a file may be endless. They return nothing,
/// with errno set, if the file cannot be read.
std::optional<std::string> read_all(int descriptor, std::size_t most_bytes);
std::optional<std::string> read_file(const std::string &path, std::size_t most_bytes);

/// Puts the user's home folder in the place of a leading "~" or "~/". Shells leave those alone
/// behind the '=' of an option.
std::string with_home(std::string_view path);

} // namespace reqsan
