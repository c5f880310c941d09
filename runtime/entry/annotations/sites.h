// What reports call an annotated operation. The names are copied, since the library that gave them
// may change them, or be unloaded.
#pragma once

#include "checks/annotations/operations.h"

namespace reqsan::annotations {

enum class Source : std::uint8_t { Annotation, ContractWithBytes, ContractWithDatatype };

struct Site : core::CallInfo {
  const char *parameter; // that gives the buffer
  Source source;
};

/// Equal for equal names, and never freed. Any thread may call it.
const Site &site_for(const char *call, const char *parameter, Source source);

} // namespace reqsan::annotations
