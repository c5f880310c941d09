// These functions answer the queries of MPI's wrappers, in forms that survive each build system's
// filter.
#pragma once

#include "toolchain/language.h"
#include "wrapper/command_line.h"
#include "wrapper/driver.h"

#include <string>

namespace reqsan::tools {

bool is_asked_by_cmake();

/// Returns the text for standard output, without its last line break. It is for every action that
/// shows no whole command.
std::string answer_query(const Language &language, const Driver &driver, Action action);

/// Throws if the build system that asks would drop ReqSan's flags without a word.
void refuse_query_with_lost_flags();

/// Names the runtime once more, as -L and -l, which are all that some build systems keep.
Words runtime_as_library_flags();

} // namespace reqsan::tools
