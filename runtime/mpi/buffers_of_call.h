// Works out a call's buffers by the rules of its row.
#pragma once

#include "mpi/communicators/communicators.h"
#include "mpi/communicators/peers.h"
#include "mpi/fortran_copies.h"
#include "mpi/record.h"

namespace reqsan::mpi {

/// Tells whether the call's buffers depend on a communicator that the library may refuse. If so,
/// its record has none of them until note_valid_communicator() has been called.
[[gnu::always_inline]] inline bool has_doubtful_communicator(const Call &call) {
  const bool is_collective = call.has(Parameter::comm) && call.spec().most_buffers != 0 &&
                             call.spec().buffers[0].peer == Parameter::none;
  return is_collective && !is_known_valid(call.get<MPI_Comm>(Parameter::comm));
}

/// Tells whether the rule's buffer is significant in this call.
[[gnu::always_inline]] inline bool applies(const Call &call, const BufferRule &rule) {
  if (call.get<void *>(rule.address) == MPI_IN_PLACE ||
      is_copied_by_fortran_binding(call, rule.address))
    return false;
  if (rule.peer != Parameter::none) {
    if (call[rule.peer] == MPI_PROC_NULL) return false;
  } else if (call.has(Parameter::message)) {
    const auto *message = call.get<const MPI_Message *>(Parameter::message);
    if (message == nullptr || *message == MPI_MESSAGE_NO_PROC) return false;
  }
  return rule.when == When::Always || is_significant(Call(call), rule.when);
}

/// Makes a record, as yet without an origin, of the memory that a call hands to the library on this
/// rank: its buffers, and its arrays of counts, displacements and types. Arguments that are not
/// significant are not read, and invalid ones are left for the library to refuse.
RecordPointer record_of(const Call &call);

/// Gives the call's record its origin, and judges its buffers, which are about to have this state.
void judge_before_call(const Call &call, Record &record, core::BufferState state,
                       core::UseEnds use_ends);

/// The result is false if the operation is not partitioned, or has very many partitions.
bool has_buffer_for_each_partition(const Record &record);

} // namespace reqsan::mpi
