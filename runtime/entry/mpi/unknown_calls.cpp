#include "entry/mpi/unknown_calls.h"

#include "common/support/spelling.h"
#include "entry/mpi/entry_points.h"
#include "platform/loader/modules.h"
#include "platform/loader/next_symbol.h"

#include <algorithm>
#include <span>

#include <link.h>

namespace reqsan::mpi {
namespace {

// This file has no mpi.h, and so gets the rows of the newest standard.
// NOLINTBEGIN(modernize-macro-to-enum)
#define MPI_VERSION 4
#define MPI_SUBVERSION 1
#define MPICH_NUMVERSION 50000000
// NOLINTEND(modernize-macro-to-enum)
constexpr const char *kAllCalls[] = {
#define REQSAN_CALL(name, ...) "MPI_" #name,
#define REQSAN_EXTENSION(name, ...) "MPIX_" #name,
#include "common/calls/calls.def"
};

/// The names that a module imports or exports, each ended by a NUL.
std::string_view symbol_names_of(const dl_phdr_info &module) {
  const std::span segments(module.dlpi_phdr, module.dlpi_phnum);
  const auto dynamic = std::ranges::find(segments, ElfW(Word){PT_DYNAMIC}, &ElfW(Phdr)::p_type);
  if (dynamic == segments.end()) return {};
  const auto bias = static_cast<Address>(module.dlpi_addr);
  Address names = 0;
  std::size_t size = 0;
  for (const auto *tag = pointer_to<const ElfW(Dyn)>(bias + static_cast<Address>(dynamic->p_vaddr));
       tag->d_tag != DT_NULL; ++tag) {
    if (tag->d_tag == DT_STRTAB) names = static_cast<Address>(tag->d_un.d_ptr);
    if (tag->d_tag == DT_STRSZ) size = tag->d_un.d_val;
  }
  // glibc relocates the entry in place, unless it is read-only as in the vDSO.
  return {pointer_to<const char>(names < bias ? names + bias : names), size};
}

/// Whether this is the call's name in C or in one of the Fortran bindings. Both are in lower case.
bool is_spelling_of(std::string_view symbol, std::string_view call) {
  if (symbol.starts_with('p')) symbol.remove_prefix(1);
  if (!symbol.starts_with(call)) return false;
  symbol.remove_prefix(call.size());
  return symbol.find_first_not_of('_') == std::string_view::npos || symbol.starts_with("_f08");
}

struct Search {
  std::vector<const char *> calls;
  std::optional<UnknownCall> found;

  void look_in(std::string_view names, const char *module) {
    for (std::string_view symbol; !names.empty() && !found;
         names.remove_prefix(symbol.size() + 1)) {
      symbol = names.data();
      const std::string start = folded(symbol.substr(0, 4));
      if (!start.starts_with("mpi") && start != "pmpi") continue;
      for (const char *call : calls)
        if (is_spelling_of(folded(symbol), folded(call)))
          found = {call, *module != '\0' ? module : "the program"};
    }
  }
};

int search_module(dl_phdr_info *module, std::size_t /*size*/, void *search) {
  // The library's own parts and bindings name every call, whether or not the program makes it.
  const std::string_view path = module->dlpi_name;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (!name.starts_with("libmpi") && !name.starts_with("mca_"))
    static_cast<Search *>(search)->look_in(symbol_names_of(*module), module->dlpi_name);
  return 0;
}

} // namespace

std::optional<UnknownCall> find_unknown_call() {
  const auto library = os::module_at(address_of(os::try_find_next("PMPI_Wait")));
  if (!library) return std::nullopt;
  Search search;
  for (const char *call : kAllCalls)
    if (!has_entry_point(call) && os::find_in(*library, call) != nullptr)
      search.calls.push_back(call);
  if (!search.calls.empty()) dl_iterate_phdr(search_module, &search);
  return search.found;
}

} // namespace reqsan::mpi
