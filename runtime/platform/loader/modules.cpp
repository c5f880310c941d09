#include "platform/loader/modules.h"

#include <algorithm>
#include <climits>
#include <span>

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <unistd.h>

// The linker defines these for each module.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], _etext[];

namespace reqsan {
namespace {

std::string program_path() {
  char path[PATH_MAX];
  const ssize_t length = readlink("/proc/self/exe", path, sizeof path);
  return {path, static_cast<std::size_t>(std::max<ssize_t>(length, 0))};
}

Range extent_of(const dl_phdr_info &module, const ElfW(Phdr) & segment) {
  return Range::of(pointer_to(static_cast<Address>(module.dlpi_addr + segment.p_vaddr)),
                   segment.p_memsz);
}

int add_module(dl_phdr_info *info, std::size_t /*size*/, void *list) {
  auto &modules = *static_cast<std::vector<Module> *>(list);
  const auto bias = static_cast<Address>(info->dlpi_addr);
  Range extent;
  for (const ElfW(Phdr) & segment : std::span(info->dlpi_phdr, info->dlpi_phnum))
    if (segment.p_type == PT_LOAD) extent = extent.joined(extent_of(*info, segment));
  modules.push_back({modules.empty() ? program_path() : info->dlpi_name, bias, extent});
  return 0;
}

/// The path is empty for the program, and null if no module holds the address.
const char *path_at(Address address) {
  dl_find_object found{};
  return _dl_find_object(pointer_to(address), &found) == 0 ? found.dlfo_link_map->l_name : nullptr;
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

Range writable_data_of_program() {
  Range data;
  const auto look_at_first = [](dl_phdr_info *info, std::size_t /*size*/, void *result) {
    for (const ElfW(Phdr) & segment : std::span(info->dlpi_phdr, info->dlpi_phnum))
      if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0)
        *static_cast<Range *>(result) = extent_of(*info, segment);
    return 1;
  };
  dl_iterate_phdr(look_at_first, &data);
  return data;
}

Range c_library_extent() {
  dl_find_object found{};
  // No other library defines this function.
  if (_dl_find_object(reinterpret_cast<void *>(&gnu_get_libc_version), &found) != 0) return {};
  return {address_of(found.dlfo_map_start), address_of(found.dlfo_map_end)};
}

bool is_in_a_module(Address address) { return path_at(address) != nullptr; }

bool is_in_program(Address address) {
  const char *path = path_at(address);
  return path != nullptr && *path == '\0';
}

std::string_view file_name_at(Address address) {
  const char *path = path_at(address);
  const std::string_view text = path != nullptr ? path : "";
  return text.substr(text.rfind('/') + 1);
}

} // namespace reqsan
