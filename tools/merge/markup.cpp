#include "merge/markup.h"

#include "common/support/text.h"

namespace reqsan::merge {

std::string as_markup(std::string_view text) {
  std::string markup;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find('\n');
    for (const char sign : printable(text.substr(0, end))) {
      constexpr std::string_view kSigns = "&<>\"'";
      constexpr const char *kEntities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
      if (const std::size_t index = kSigns.find(sign); index != std::string_view::npos)
        markup += kEntities[index];
      else
        markup += sign;
      // XML forbids U+FFFE and U+FFFF.
      if (markup.ends_with("\xef\xbf\xbe") || markup.ends_with("\xef\xbf\xbf"))
        markup.back() = '\xbd';
    }
    if (end != std::string_view::npos) markup += '\n';
  }
  return markup;
}

} // namespace reqsan::merge
