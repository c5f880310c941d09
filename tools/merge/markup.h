#pragma once

#include <string>
#include <string_view>

namespace reqsan::merge {

/// Escapes a text for XML and HTML, in an element or an attribute. Only line feeds stay control
/// characters.
std::string as_markup(std::string_view text);

} // namespace reqsan::merge
