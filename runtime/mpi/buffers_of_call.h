#pragma once

#include "mpi/record.h"

namespace reqsan::mpi {

/// Makes a record, as yet without an origin, of the memory that a call hands to the library on this
/// rank: its buffers, and its arrays of counts, displacements and types. Arguments that are not
/// significant are not read, and invalid ones are left for the library to refuse.
RecordPointer record_of(const Call &call);

/// Tells whether the call's buffers depend on a communicator that the library may refuse. If so,
/// its record has none of them until note_valid_communicator() has been called.
bool has_doubtful_communicator(const Call &call);

/// The result is false if the operation is not partitioned, or has very many partitions.
bool has_buffer_for_each_partition(const Record &record);

} // namespace reqsan::mpi
