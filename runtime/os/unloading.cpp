// Other code may come to have the addresses of a library that is unloaded.
#include "os/modules.h"
#include "os/next_symbol.h"
#include "os/process.h"
#include "os/stack_depot.h"

#include <dlfcn.h>

REQSAN_EXPORT int dlclose(void *handle) noexcept {
  using namespace reqsan::os;
  if (is_forked_child()) return REQSAN_NEXT(dlclose)(handle);
  const std::size_t modules = loaded_modules().size();
  const int result = REQSAN_NEXT(dlclose)(handle);
  if (loaded_modules().size() != modules) forget_frame_rules();
  return result;
}
