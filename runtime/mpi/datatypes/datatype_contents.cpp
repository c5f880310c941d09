#include "mpi/datatypes/datatype_contents.h"

#include "platform/loader/next_symbol.h"

namespace reqsan::mpi {
namespace {

struct Envelope {
#if MPI_VERSION >= 4
  using Count = MPI_Count;
#else
  using Count = int;
#endif

  explicit Envelope(MPI_Datatype type) {
#if MPI_VERSION >= 4
    REQSAN_NEXT(PMPI_Type_get_envelope_c)(type, &integers, &addresses, &large, &types, &combiner);
#else
    REQSAN_NEXT(PMPI_Type_get_envelope)(type, &integers, &addresses, &types, &combiner);
#endif
  }

  Count integers = 0;
  Count addresses = 0;
  Count large = 0;
  Count types = 0;
  int combiner = MPI_UNDEFINED;
};

bool is_predefined_combiner(int combiner) {
  return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_REAL ||
         combiner == MPI_COMBINER_F90_COMPLEX || combiner == MPI_COMBINER_F90_INTEGER;
}

} // namespace

DatatypeContents::DatatypeContents(MPI_Datatype type) {
  const Envelope envelope(type);
  combiner_ = envelope.combiner;
  if (is_predefined() || combiner_ == MPI_UNDEFINED) return;
  std::vector<int> integers(envelope.integers);
  std::vector<MPI_Count> large(envelope.large);
  addresses_.all.resize(envelope.addresses);
  types_.resize(envelope.types);
#if MPI_VERSION >= 4
  const int result = REQSAN_NEXT(PMPI_Type_get_contents_c)(
      type, envelope.integers, envelope.addresses, envelope.large, envelope.types, integers.data(),
      addresses_.all.data(), large.data(), types_.data());
#else
  const int result = REQSAN_NEXT(PMPI_Type_get_contents)(
      type, envelope.integers, envelope.addresses, envelope.types, integers.data(),
      addresses_.all.data(), types_.data());
#endif
  if (result != MPI_SUCCESS) {
    combiner_ = MPI_UNDEFINED;
    types_.clear();
  }
  integers_.all.assign(integers.begin(), integers.end());
  large_.all.assign(large.begin(), large.end());
}

DatatypeContents::~DatatypeContents() {
  for (MPI_Datatype &type : types_)
    if (!is_predefined_combiner(Envelope(type).combiner)) REQSAN_NEXT(PMPI_Type_free)(&type);
}

bool DatatypeContents::is_predefined() const { return is_predefined_combiner(combiner_); }

} // namespace reqsan::mpi
