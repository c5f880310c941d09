#include "mpi/right_library.h"

#include "mpi/call.h"
#include "os/modules.h"
#include "os/next_symbol.h"
#include "report/job.h"
#include "support/output.h"

namespace reqsan::mpi {
namespace {

struct Family {
  const char *name;
  const char *suffix; // of ReqSan's commands; null if there is no build for it
};

constexpr Family kMpich{"MPICH", "mpich"};
constexpr Family kOpenMpi{"Open MPI", "openmpi"};
constexpr Family kStandardAbi{"the standard ABI of MPI 5", nullptr};

#ifdef OPEN_MPI
constexpr const Family &kOwn = kOpenMpi;
#else
constexpr const Family &kOwn = kMpich;
#endif

const Family &family_of(const os::Module &library) {
  if (library.file_name().starts_with("libmpi_abi")) return kStandardAbi;
  return os::find_in(library, "ompi_mpi_comm_world") != nullptr ? kOpenMpi : kMpich;
}

} // namespace

void insist_on_right_library() {
  const auto library = os::module_at(address_of(os::try_find_next("PMPI_Wait")));
  if (!library) return;
  const Family &family = family_of(*library);
  if (&family == &kOwn) return;
  report::refuse_to_run(
      format("this runtime is for %s, but the program uses %s (%s). ", kOwn.name, family.name,
             library->path.c_str()) +
      (family.suffix != nullptr
           ? format("Build ReqSan with that MPI's mpicc as MPI_C_COMPILER, and use that build; "
                    "once installed, it is 'reqsan.%s'.",
                    family.suffix)
           : "Build the program with the MPI's ordinary mpicc."));
}

} // namespace reqsan::mpi
