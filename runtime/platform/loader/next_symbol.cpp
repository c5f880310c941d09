#include "platform/loader/next_symbol.h"

#include "common/support/output.h"
#include "platform/loader/modules.h"
#include "platform/loader/mpi_libraries.h"

#include <dlfcn.h>

namespace reqsan {

void *find_in(const Module &module, const char *name) {
  // The handle is never closed, so that the function stays where it is.
  void *library = dlopen(module.path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  return library != nullptr ? dlsym(library, name) : nullptr;
}

void *try_find_next(const char *name) {
  const auto is_foreign = [](void *function) {
    return function != nullptr && !runtime_extent().contains(address_of(function));
  };
  if (void *function = dlsym(RTLD_NEXT, name)) return function;
  if (void *function = dlsym(RTLD_DEFAULT, name); is_foreign(function)) return function;
  for (const Module &module : loaded_modules()) {
    if (!has_role(module.file_name(), kMayDefineMpi)) continue;
    if (void *function = find_in(module, name); is_foreign(function)) return function;
  }
  return nullptr;
}

void *find_next(const char *name) {
  if (void *function = try_find_next(name)) return function;
  fatal(format("the program calls %s, but no library that is loaded defines it. Link MPI as a "
               "shared library, with the flags of 'reqsan flags --link'.",
               name));
}

} // namespace reqsan
