#pragma once

#include "mpi/record.h"

namespace reqsan::mpi {

/// A record, as yet without an origin, of the memory that a call hands to the library on this rank:
/// its buffers, and its arrays of counts, displacements and types. It reads no argument that is not
/// significant, and leaves invalid ones for the library to refuse.
RecordPointer record_of(const Call &call);

/// Unless there are very many, or it is no partitioned operation.
bool has_buffer_for_each_partition(const Record &record);

} // namespace reqsan::mpi
