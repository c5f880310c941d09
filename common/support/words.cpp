#include "common/support/words.h"

namespace reqsan {

Words concatenate(std::initializer_list<Words> parts) {
  Words all;
  for (const Words &part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Words split_at(std::string_view text, std::string_view separator) {
  Words words;
  for (std::size_t start = 0; start < text.size(); start += words.back().size() + separator.size())
    words.emplace_back(text.substr(start, text.find(separator, start) - start));
  return words;
}

std::string joined(const Words &words, std::string_view separator) {
  std::string text;
  for (const std::string &word : words) text.append(&word == words.data() ? "" : separator) += word;
  return text;
}

} // namespace reqsan
