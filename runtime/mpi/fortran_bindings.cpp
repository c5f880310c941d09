#include "mpi/fortran_bindings.h"

#include "os/modules.h"

#include <algorithm>
#include <atomic>

namespace reqsan::mpi {
namespace {

// MPICH's under two names, and Open MPI's for mpif.h and for the modules.
constexpr std::string_view kNames[] = {"libmpifort", "libmpichfort", "libmpi_mpifh",
                                       "libmpi_usempi"};

constinit std::atomic<const std::vector<Range> *> extents{nullptr};

} // namespace

void locate_fortran_bindings() {
  if (extents != nullptr) return;
  std::vector<Range> found;
  for (const os::Module &module : os::loaded_modules())
    if (std::ranges::any_of(kNames,
                            [&](auto name) { return module.file_name().starts_with(name); }))
      found.push_back(module.extent);
  if (!found.empty()) extents = new std::vector<Range>(std::move(found));
}

bool is_fortran_binding(Address instruction) {
  const std::vector<Range> *known = extents.load(std::memory_order_acquire);
  return known != nullptr &&
         std::ranges::any_of(*known, [&](Range extent) { return extent.contains(instruction); });
}

} // namespace reqsan::mpi
