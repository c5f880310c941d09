// These are the formats of 'reqsan report' and 'reqsan suppress'. docs/merged-reports.md describes
// them.
#pragma once

#include "merge/wording.h"

#include <ostream>
#include <span>

namespace reqsan::merge {

using Writer = void(const Merged &merged, SourceTree &sources, std::ostream &out);

Writer write_text, write_json, write_sarif, write_junit, write_html;

void write_suppressions(const Merged &merged, std::ostream &out);

/// Returns one entry of the text format, with only printable characters.
std::string text_of(const Entry &entry, SourceTree &sources);

} // namespace reqsan::merge
