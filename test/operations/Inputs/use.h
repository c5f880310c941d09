// A use is one call with its arguments, and the bytes that the MPI standard says it uses. Nothing
// here comes from ReqSan's table.
//
// Each buffer gets pages of its own, which die by munmap, since that can cut a buffer at any
// element. A use is attempted several times, with a page boundary at either edge of each argument.
// In a correct attempt, all pages without a used byte die while the operation is pending, and the
// others right after it. In a defective one, the page with just the first or last element dies.
#pragma once

#include <mpi.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

using Word = std::intptr_t;
using Step = std::function<void()>;

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
#define HAS_MPI4_CALLS
#define COLLECTIVE_INIT_PREFIX "MPI_"
#else
#define COLLECTIVE_INIT_PREFIX "MPIX_"
#define MPI_Barrier_init MPIX_Barrier_init
#endif

struct Bytes {
  Word begin;
  Word end;
};

struct Argument {
  template <typename Value> Argument(Value value) : value((Word)value) {}
  Argument(const char *name, Word element_size, std::vector<Bytes> used)
      : name(name), element_size(element_size), used(std::move(used)) {}

  Word value = 0; // for memory 0, or a constant to pass in place of its address
  // The rest is for memory.
  const char *name = nullptr;
  Word element_size = 0;
  std::vector<Bytes> used; // empty where the argument is not significant
  std::vector<Word> entries;
};

using Arguments = std::vector<Argument>;
Arguments operator+(Arguments first, const Arguments &second);

Argument ints(const char *name, Word count, bool is_significant = true);
Argument array(const char *name, Word entry_size, const std::vector<Word> &entries,
               bool is_significant = true);

struct Use {
  std::string call;
  std::string variant;
  Arguments arguments;
  Step before = [] {};
  Step after_post = [] {}; // leaves the operation pending
  Step complete = [] {};
  Step clean_up = [] {};
};

/// Does nothing if this version of MPI lacks the call.
void try_out(const Use &use);
void try_out_with_large_form(Use use);

/// Says what the reports that follow must name; with no victim, that there must be none.
void announce(const std::string &call, const char *victim, const std::string &description);

/// Yields while it waits, as there may be more ranks than cores.
void wait_for(MPI_Request &request);

/// These give the use a request as its last argument, and the steps that it needs.
Use nonblocking(Use use);
Use persistent(Use use);

inline MPI_Request request;
inline int world_rank;
/// Where the last memory argument of the current attempt lies.
inline void *last_memory;

void try_transfers();
void try_one_sided();
void try_collectives();
