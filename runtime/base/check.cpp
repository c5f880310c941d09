#include "base/check.h"

#include "common/support/output.h"

#include <cstdio>

namespace reqsan {

void fail_check(const char *condition, const char *file, int line) {
  char text[512];
  std::snprintf(text, sizeof text, "ReqSan: CHECK failed at %s:%d: %s\n", file, line, condition);
  write_to_stderr(text);
  __builtin_trap();
}

} // namespace reqsan
