#pragma once

#include "common/support/words.h"

namespace reqsan::tools {

/// Splits at blanks, with the quotes and backslashes of a response file.
Words split_words(std::string_view text);

/// Replaces each "@file" by the words in that file, split as Clang splits them. A word stays as it
/// is if its file is missing or includes itself, which Clang will report, or is a pipe, which can
/// be read only once.
Words expand_response_files(const Words &arguments);

} // namespace reqsan::tools
