// Operations that are completed not through a request, but by a later call on their window or file,
// or by detaching their buffer. Any thread may call these functions.
#pragma once

#include "mpi/record.h"

namespace reqsan::mpi {

/// `call` has just posted the record's operation.
void join_epoch(const Call &call, EpochRecord *record);

/// Takes a record out of its epoch when its request has ended it first. The request still owns it.
void leave_epoch(EpochRecord *record);

int end_epoch(const Call &call);

/// `call` is about to free a communicator or a session, which detaches its buffer.
void detach_buffer_of_freed(const Call &call);

void for_each_in_epochs(RecordVisitor visit);

/// Visits, under a lock, the records of the memory that the program has given to a window.
void for_each_window_memory(Word window, FunctionRef<void(Record &)> visit);

/// Tells whether the window has an access that is not complete.
bool has_pending_access(Word window);

/// Takes the chosen records out of their epochs. The caller then owns them, and must end them.
std::vector<Record *> take_from_epochs(FunctionRef<bool(const Record &)> choose);

} // namespace reqsan::mpi
