// The names by which reports refer to an annotated operation. They are copied, since the library
// that gave them may change them, or be unloaded.
#pragma once

#include "checks/annotations/operations.h"

namespace reqsan::annotations {

enum class Source : std::uint8_t { Annotation, ContractWithBytes, ContractWithDatatype };

struct Site : core::CallInfo {
  const char *parameter; // the parameter that gives the buffer
  Source source;
};

/// Equal names give the same Site, which is never freed. Any thread may call this function.
const Site &site_for(const char *call, const char *parameter, Source source);

} // namespace reqsan::annotations
