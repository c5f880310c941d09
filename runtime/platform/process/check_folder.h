// The folder in which 'reqsan check' gathers what happens under its command. The runtime is loaded
// into every process there, and also tells of those that would leave no report.
#pragma once

#include "common/job/check_layout.h"

#include <span>

namespace reqsan {

/// Both are called once, in this order, as the process starts. The second may change an argument.
void join_check();
void join_launch(std::span<char *> arguments);

/// Null unless the process runs under 'reqsan check'.
const char *check_folder();

/// This process is a rank of the launcher above it, if there is one.
void note_rank_of_launch();

/// The program is about to open this library. If that is MPI, it may call it through dlsym, which
/// passes the runtime by.
void note_opened_library(const char *file);

/// The process ends, or replaces its program.
void note_end_of_loader();

/// If this process is a launcher, it has failed and has told its own cause.
void note_failed_launch();

/// The program is about to be started, as execvp would find it or else by its path. The child of a
/// vfork may call it.
void note_program(const char *name, bool searches_path);

} // namespace reqsan
