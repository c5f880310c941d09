// Operations that are completed not through a request, but by a later call on their window or
// file, or by detaching their buffer. Any thread may call these.
#pragma once

#include "mpi/record.h"

namespace reqsan::mpi {

/// `call` has just posted the record's operation.
void join_epoch(const Call &call, EpochRecord *record);

/// Its request has ended it first. The request still owns it.
void leave_epoch(EpochRecord *record);

int end_epoch(const Call &call);

/// `call` is about to free a communicator or a session, which detaches its buffer.
void detach_buffer_of_freed(const Call &call);

void for_each_in_epochs(RecordVisitor visit);

/// The caller now owns them in the epochs' place.
std::vector<Record *> take_all_epochs();

} // namespace reqsan::mpi
