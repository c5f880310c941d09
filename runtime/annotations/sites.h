// What reports call an annotated operation. The names are copied, since the library that gave them
// may change them, or be unloaded.
#pragma once

#include "core/operation.h"

namespace reqsan::annotations {

/// The places of a Posting's arguments.
enum Position : std::uint8_t { kAddress, kSize, kDatatype };

struct Site : core::CallInfo {
  const char *parameter; // that gives the buffer
  bool has_datatype;
};

/// Equal for equal names, and never freed. Any thread may call it.
const Site &site_for(const char *call, const char *parameter, bool has_datatype);

} // namespace reqsan::annotations
