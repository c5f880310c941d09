// The folder in which 'reqsan check' gathers what happens under its command. The runtime is loaded
// into every process there, and also tells of those that would leave no report.
#pragma once

#include "common/job/check_layout.h"

#include <span>

namespace reqsan {

/// Both are called once, in this order, at process start. join_launch() may change an argument.
void join_check();
void join_launch(std::span<char *> arguments);

/// The result is null unless the process runs under 'reqsan check'.
const char *check_folder();

/// Notes that this process is a rank of the launcher above it, if there is one.
void note_rank_of_launch();

/// Notes that the program is about to open this library. If the library is MPI, the program may
/// call it through dlsym, which bypasses the runtime.
void note_opened_library(const char *file);

/// Notes that the process is ending, or is replacing its program.
void note_end_of_loader();

/// If this process is a launcher, notes that it has failed and has printed the cause itself.
void note_failed_launch();

/// Notes a program that is about to be started, found as execvp would find it or else by its path.
/// The child of a vfork may call this function.
void note_program(const char *name, bool searches_path);

} // namespace reqsan
