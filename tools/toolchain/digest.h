// A compiler cache tells one ReqSan, and one set of rules, from another by these digests.
#pragma once

#include "toolchain/words.h"

namespace reqsan::tools {

/// The digest is in hexadecimal.
std::string digest_of_words(const Words &words);

/// The digest covers the files' contents. A file that is missing, or that a read would use up,
/// counts as empty.
std::string digest_of_files(const Words &paths);

} // namespace reqsan::tools
