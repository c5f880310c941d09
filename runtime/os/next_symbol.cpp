#include "os/next_symbol.h"

#include "os/modules.h"
#include "support/output.h"

#include <dlfcn.h>

namespace reqsan::os {

void *find_next(const char *name) {
  if (void *function = dlsym(RTLD_NEXT, name)) return function;
  for (const Module &module : loaded_modules()) {
    if (!module.file_name().starts_with("libmpi")) continue;
    // The handle is never closed, so that the function stays where it is.
    void *library = dlopen(module.path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    void *function = library != nullptr ? dlsym(library, name) : nullptr;
    if (function != nullptr && !runtime_extent().contains(address_of(function))) return function;
  }
  fatal(format("the program calls %s, but no library that is loaded defines it. Link MPI as a "
               "shared library, with the flags of 'reqsan flags --link'.",
               name));
}

} // namespace reqsan::os
