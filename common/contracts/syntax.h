// A line of a contracts file has one of these forms:
//
//   post     FUNCTION reads=N|writes=N (count=N type=N | bytes=N) token=N
//   complete FUNCTION token=N
//   release  FUNCTION pointer=N
//
// Any N may be *N, and # starts a comment.
#pragma once

#include "common/contracts/rules.h"

namespace reqsan::contracts {

/// A blank line has neither terms nor a mistake.
struct Line {
  std::optional<Terms> terms;
  std::string mistake;
};

Line parse_line(std::string_view text);

} // namespace reqsan::contracts
