// With halting off, each way to release a block is reported, and the message still lands in it.
// expect: request-outlives-heap
// ranks: 1
// options: halt_on_error=0
// errors: 10
// prints: all held back, and then released
#include <cstdio>
#include <cstdlib>
#include <malloc.h>
#include <mpi.h>
#include <new>
#include <sys/mman.h>

constexpr int bytes = 1 << 22; // so large that releasing it unmaps it

struct Block {
  char data[bytes];
};
struct alignas(256) AlignedBlock : Block {};

static bool is_mapped(void *address) {
  unsigned char resident;
  return mincore(reinterpret_cast<void *>(reinterpret_cast<long>(address) / 4096 * 4096), 1,
                 &resident) == 0;
}

template <typename Release> static bool is_held_back(void *block, Release release) {
  static const char message = 'm';
  char *volatile middle = static_cast<char *>(block) + bytes / 2;
  MPI_Request request;
  MPI_Irecv(middle, 1, MPI_CHAR, 0, 0, MPI_COMM_SELF, &request); // @origin
  release(block);
  MPI_Send(&message, 1, MPI_CHAR, 0, 0, MPI_COMM_SELF);
  const bool has_landed = is_mapped(middle) && *middle == message;
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return has_landed && !is_mapped(middle);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  mallopt(M_MMAP_THRESHOLD, bytes / 2);
  static void *volatile kept;
  void *special;
  int held = 0;
  held += is_held_back(std::malloc(bytes), [](void *block) { std::free(block); });
  held +=
      is_held_back(std::malloc(bytes), [](void *block) { kept = std::realloc(block, bytes - 1); });
  held +=
      is_held_back(std::malloc(bytes), [](void *block) { kept = reallocarray(block, 2, bytes); });
  held += is_held_back(new Block, [](void *block) { delete static_cast<Block *>(block); });
  held += is_held_back(new char[bytes], [](void *block) { delete[] static_cast<char *>(block); });
  held += is_held_back(new AlignedBlock,
                       [](void *block) { delete static_cast<AlignedBlock *>(block); });
  held += is_held_back(new AlignedBlock[1],
                       [](void *block) { delete[] static_cast<AlignedBlock *>(block); });
  held += is_held_back(operator new(bytes, std::nothrow),
                       [](void *block) { operator delete(block, std::nothrow); });
  held +=
      is_held_back(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                   [](void *block) { munmap(block, bytes); });
  MPI_Alloc_mem(bytes, MPI_INFO_NULL, &special);
  held += is_held_back(special, [](void *block) { MPI_Free_mem(block); });
  if (held == 10) std::puts("all held back, and then released");
  MPI_Finalize();
}
