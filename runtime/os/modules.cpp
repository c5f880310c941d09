#include "os/modules.h"

#include <algorithm>
#include <climits>
#include <span>

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <unistd.h>

// The linker defines these for each module.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], _etext[];

namespace reqsan::os {
namespace {

std::string program_path() {
  char path[PATH_MAX];
  const ssize_t length = readlink("/proc/self/exe", path, sizeof path);
  return {path, static_cast<std::size_t>(std::max<ssize_t>(length, 0))};
}

int add_module(dl_phdr_info *info, std::size_t /*size*/, void *list) {
  auto &modules = *static_cast<std::vector<Module> *>(list);
  const auto bias = static_cast<Address>(info->dlpi_addr);
  Range extent{INTPTR_MAX, 0};
  for (const ElfW(Phdr) & segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD) continue;
    const Range loaded =
        Range::of(pointer_to(bias + static_cast<Address>(segment.p_vaddr)), segment.p_memsz);
    extent = {std::min(extent.begin, loaded.begin), std::max(extent.end, loaded.end)};
  }
  modules.push_back({modules.empty() ? program_path() : info->dlpi_name, bias, extent});
  return 0;
}

} // namespace

std::vector<Module> loaded_modules() {
  std::vector<Module> modules;
  dl_iterate_phdr(add_module, &modules);
  return modules;
}

std::optional<Module> module_at(Address address) {
  for (Module &module : loaded_modules())
    if (module.extent.contains(address)) return std::move(module);
  return std::nullopt;
}

Range runtime_extent() { return {address_of(__ehdr_start), address_of(_etext)}; }

Range c_library_extent() {
  dl_find_object found{};
  // No other library defines this function.
  if (_dl_find_object(reinterpret_cast<void *>(&gnu_get_libc_version), &found) != 0) return {};
  return {address_of(found.dlfo_map_start), address_of(found.dlfo_map_end)};
}

} // namespace reqsan::os
