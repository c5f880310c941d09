#include "launch/fitness.h"

#include "common/job/launchers.h"
#include "launch/elf_file.h"
#include "launch/program.h"
#include "toolchain/build_config.h"

#include <algorithm>
#include <string_view>

#include <sys/stat.h>
#include <sys/xattr.h>

namespace reqsan::tools {
namespace {

struct Mpi {
  std::string_view name;
  std::string_view build; // as in build::kMpiName; empty if ReqSan has none for it
};

constexpr Mpi kMpich{"MPICH", "mpich"};
constexpr Mpi kOpenMpi{"Open MPI", "openmpi"};
constexpr Mpi kStandardAbi{"the standard ABI of MPI 5", ""};

struct MpiLibrary {
  std::string_view prefix;
  const Mpi *mpi;
};

// A Fortran program may name the bindings alone. For names not here, the runtime judges at
// MPI_Init.
constexpr MpiLibrary kMpiLibraries[] = {
    {"libmpich.", &kMpich},       {"libmpichfort.", &kMpich},  {"libmpichcxx.", &kMpich},
    {"libmpi.so.12", &kMpich},    {"libmpifort.", &kMpich},    {"libmpicxx.", &kMpich},
    {"libmpi.so.20", &kOpenMpi},  {"libmpi.so.40", &kOpenMpi}, {"libmpi_mpifh", &kOpenMpi},
    {"libmpi_usempi", &kOpenMpi}, {"libmpi_cxx.", &kOpenMpi},  {"libmpi_abi.", &kStandardAbi},
};

constexpr const char *kStaticMpi = "has MPI linked into it statically, so ReqSan cannot see its "
                                   "calls. Link it against the shared MPI library.";
constexpr const char *kPrivileged =
    "is set-user-ID or set-group-ID, or has capabilities, and the dynamic linker does not preload "
    "into such programs. Run a plain copy of it.";

[[noreturn]] void refuse(const std::string &name, const std::string &reason) {
  throw std::runtime_error("'" + name + "' " + reason);
}

const Mpi *mpi_of(const std::filesystem::path &library) {
  for (const MpiLibrary &known : kMpiLibraries)
    if (library.filename().string().starts_with(known.prefix)) return known.mpi;
  return nullptr;
}

std::string advice_for(const Mpi &mpi) {
  if (mpi.build.empty()) return "Build the program with the MPI's ordinary mpicc.";
  return "Build ReqSan with that MPI's mpicc as MPI_C_COMPILER, and use that build; once "
         "installed, it is 'reqsan." +
         std::string(mpi.build) + "'.";
}

void refuse_other_mpi(const ElfFile &elf, const std::string &name) {
  for (const std::string &library : elf.needed_libraries())
    if (const Mpi *mpi = mpi_of(library); mpi != nullptr && mpi->build != build::kMpiName)
      refuse(name, "uses " + std::string(mpi->name) + " (" + library +
                       "), but this ReqSan is for " + build::kMpiTitle + ". " + advice_for(*mpi));
}

bool needs_any_mpi(const ElfFile &elf) {
  return std::ranges::any_of(elf.needed_libraries(), mpi_of);
}

bool defines_mpi(const ElfFile &elf) {
  return elf.defines("PMPI_Init") || elf.defines("PMPI_Init_thread");
}

// Stripping leaves the names that each MPI's start-up has for its error messages. They are pieced
// together so that this command, which holds them too, does not pass for an MPI.
bool holds_stripped_mpi(const ElfFile &elf) {
  return elf.is_stripped() && (elf.contains(std::string("MPII_") + "Init_thread") ||
                               elf.contains(std::string("ompi_mpi_") + "init: "));
}

std::string asan_library_of(const ElfFile &elf) {
  for (const std::string &library : elf.needed_libraries())
    if (library.starts_with("libasan.so") || library.starts_with("libclang_rt.asan"))
      return library;
  return "";
}

bool gains_privileges(const std::filesystem::path &file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return false;
  return (status.st_mode & (S_ISUID | S_ISGID)) != 0 ||
         getxattr(file.c_str(), "security.capability", nullptr, 0) > 0;
}

void refuse_unless_it_preloads(ElfFile::Kind kind, const std::filesystem::path &file,
                               const std::string &name) {
  switch (kind) {
  case ElfFile::Kind::Damaged:
    throw CannotRun(name, "the file is damaged or cut short. Build or copy it again");
  case ElfFile::Kind::NoProgram:
    throw CannotRun(name, "it is a library or an object file, not a program");
  case ElfFile::Kind::Foreign:
    refuse(name, "is a 32-bit program, or one for another processor. Build it for 64-bit x86-64.");
  case ElfFile::Kind::Static:
    refuse(name, "is linked statically, so ReqSan cannot be loaded into it. Link it without "
                 "-static or -static-pie, against the shared MPI library.");
  case ElfFile::Kind::Dynamic:
    if (gains_privileges(file)) refuse(name, kPrivileged);
    break;
  case ElfFile::Kind::Other:
    break;
  }
}

} // namespace

void refuse_launcher(std::filesystem::path file, const std::string &name) {
  constexpr int kMostLinks = 40;
  for (int links = 0; links < kMostLinks; ++links) {
    if (launcher_named(file.native()) != Launcher::None)
      refuse(name, "is a launcher, but ReqSan belongs in the ranks. Put 'reqsan run' just before "
                   "the program, as in: " +
                       name + " -n 4 reqsan run ./app");
    std::error_code not_a_link;
    file = file.parent_path() / std::filesystem::read_symlink(file, not_a_link);
    if (not_a_link) return;
  }
}

Fitness examine(const std::filesystem::path &file, const std::string &name) {
  const ElfFile elf(file);
  const bool needs_mpi = needs_any_mpi(elf);
  // No launcher links MPI, and there are simulation codes called hydra.
  if (!needs_mpi) refuse_launcher(file, name);
  refuse_unless_it_preloads(elf.kind(), file, name);
  if (elf.kind() != ElfFile::Kind::Dynamic) return {};

  refuse_other_mpi(elf, name);
  const bool has_own_mpi = defines_mpi(elf);
  if (!needs_mpi && (has_own_mpi || holds_stripped_mpi(elf))) refuse(name, kStaticMpi);
  // Its own PMPI_Init may be a tool's, which passes the call on, or that of a second MPI.
  return {.links_our_mpi = needs_mpi && !has_own_mpi, .asan_library = asan_library_of(elf)};
}

std::optional<std::string> why_mpi_goes_unseen(const std::filesystem::path &file) {
  const ElfFile elf(file);
  if (elf.kind() != ElfFile::Kind::Static && elf.kind() != ElfFile::Kind::Dynamic)
    return std::nullopt;
  if (!needs_any_mpi(elf))
    return defines_mpi(elf) || holds_stripped_mpi(elf) ? std::optional(kStaticMpi) : std::nullopt;
  const bool has_runtime = std::ranges::any_of(elf.needed_libraries(), [](const std::string &name) {
    return name.starts_with("libreqsan");
  });
  return gains_privileges(file) && !has_runtime ? std::optional(kPrivileged) : std::nullopt;
}

} // namespace reqsan::tools
