// What this rank knows of each window's epochs, and the verdicts on window memory that follow from
// it. Any thread may call these.
#pragma once

#include "mpi/record.h"

namespace reqsan::mpi {

/// Whether the record's buffer is memory that the program has given to a window.
inline bool is_window_memory(const Record &record) {
  return record.spec().effect == Effect::CreatesWindow ||
         record.spec().effect == Effect::AttachesToWindow;
}

/// The library has just accepted this memory for the window.
void adopt_window_memory(Record &record, MPI_Win window);

// These are for the calls with the effects Locks, StartsEpoch and EndsExposure.
int open_epoch(const Call &call);
int end_exposure(const Call &call);

/// `call` is about to end accesses: a fence, a flush, an unlock or MPI_Win_complete.
void note_synchronisation(const Call &call);

/// Whether memory of a window that other ranks may lock has died, and has yet to be judged.
inline constinit std::atomic<bool> has_exposed_dead_memory{false};

/// The program goes on to communicate, so such memory did not go just before its window.
void judge_exposed_dead_memory(const Call &call);

/// The window is about to be freed.
void forget_window(const Call &call, Word window);

/// The record is about to end. Warns if it is of window memory that has died after the last epoch.
void judge_unused_window_memory(Record &record);

} // namespace reqsan::mpi
