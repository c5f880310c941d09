// The folder in which 'reqsan check' gathers what happens under its command. The runtime is loaded
// into every process there, and also tells of those that would leave no report.
#pragma once

#include <span>

namespace reqsan::os {

/// The folder's absolute path. It is not among the options, since tests set those themselves.
inline constexpr const char *kCheckVariable = "REQSAN_CHECK";
/// The options of whoever called 'reqsan check'. A test's own REQSAN_OPTIONS amend them. Open MPI 4
/// passes a value that holds '=' on to other hosts only under a name with this start.
inline constexpr const char *kCheckOptionsVariable = "OMPI_REQSAN_CHECK_OPTIONS";
/// The file in kLaunchesFolder of the launcher above this process; empty where there is none.
inline constexpr const char *kLaunchVariable = "REQSAN_CHECK_LAUNCH";

/// Open MPI passes on to other hosts only the variables that it is told of. Version 4 reads the
/// name of a file that lists them from the first of these, and version 5 a list from the second.
inline constexpr const char *kOpenMpi4Variable = "OMPI_MCA_mca_base_envar_file_prefix";
inline constexpr const char *kOpenMpi5Variable = "PMIX_MCA_pmdl_ompi_include_envars";

/// A launcher leaves its command line in a file here, and the first rank that has the runtime
/// removes that. So a file that stays is a job of which nothing was seen.
inline constexpr const char *kLaunchesFolder = "launches";
/// A process that opens MPI with dlopen leaves its command line here, and removes it once its calls
/// have reached the runtime, or if it ends without having initialised MPI.
inline constexpr const char *kLoadersFolder = "loaders";
/// This has a symbolic link to each program that was started.
inline constexpr const char *kProgramsFolder = "programs";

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

} // namespace reqsan::os
