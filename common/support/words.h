// Command lines are kept as separate words, so that no path is ever split or interpreted.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace reqsan {

using Words = std::vector<std::string>;

Words concatenate(std::initializer_list<Words> parts);

/// A separator at the very end opens no further word, so an empty text has none.
Words split_at(std::string_view text, std::string_view separator);

std::string joined(const Words &words, std::string_view separator);

} // namespace reqsan
