// Symbols, paths and host names may hold any bytes. These keep them mere text where they go.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace reqsan {

/// For a terminal or a CI log. Control characters, bytes that are not UTF-8, and a sign that would
/// open a workflow command of GitHub's are spelt as \xNN.
std::string printable(std::string_view text);

/// Short, harmless and in quotes, whatever the user typed.
std::string excerpt(std::string_view text);

/// A JSON string with its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// Such as "1 file" or "2 files".
std::string counted(std::int64_t count, const std::string &noun);

/// A path as a reader wants it: from the working directory if it lies below that.
std::string short_path(const std::string &path);

} // namespace reqsan
