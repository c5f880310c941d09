// Digests by which a compiler cache tells one ReqSan, and one set of rules, from another.
#pragma once

#include "toolchain/words.h"

namespace reqsan::tools {

/// In hexadecimal.
std::string digest_of_words(const Words &words);

/// Of their contents. A file that is missing, or that a read would use up, counts as empty.
std::string digest_of_files(const Words &paths);

} // namespace reqsan::tools
