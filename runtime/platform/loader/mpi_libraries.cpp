#include "platform/loader/mpi_libraries.h"

#include "mpi/header.h"
#include "platform/loader/modules.h"

#include <algorithm>

namespace reqsan::mpi {
namespace {

// Intel MPI puts this library in front of its ordinary bindings.
constexpr std::string_view kWideLayer = "libmpi_ilp64";

// MPICH's under two names, and Open MPI's for mpif.h and for the modules.
constexpr std::string_view kNames[] = {"libmpifort", "libmpichfort", "libmpi_mpifh",
                                       "libmpi_usempi", kWideLayer};

} // namespace

bool is_fortran_binding(Address instruction) {
  const std::string_view library = os::file_name_at(instruction);
  return std::ranges::any_of(kNames, [&](auto name) { return library.starts_with(name); });
}

bool is_wide_fortran_binding(Address instruction) {
  return sizeof(MPI_Fint) != sizeof(int) ? is_fortran_binding(instruction)
                                         : os::file_name_at(instruction).starts_with(kWideLayer);
}

} // namespace reqsan::mpi
