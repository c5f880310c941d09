#include "platform/memory/host_memory.h"
#include "base/thread_state.h"
#include "common/support/keep_errno.h"
#include "platform/loader/modules.h"
#include "platform/memory/large_blocks.h"
#include "platform/memory/readable.h"
#include "platform/threads/library_call.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

extern "C" void *__curbrk;

namespace reqsan {
namespace {

constinit Range program_data;
constinit Address heap_begin = INTPTR_MAX;
constinit std::atomic<bool> is_trust_lost{false};

Range main_heap() {
  return {heap_begin, address_of(std::atomic_ref(__curbrk).load(std::memory_order_relaxed))};
}

} // namespace

void note_protection(Range pages, int protection) {
  // The MPI library closes only pages of its own.
  if ((protection & (PROT_READ | PROT_WRITE)) != 0 || LibraryCall::current() != nullptr) return;
  pages_need_probing = true;
  if (program_data.overlaps(pages) || main_heap().overlaps(pages)) is_trust_lost = true;
}

void find_host_memory() {
  program_data = writable_data_of_program();
  heap_begin = address_of(sbrk(0));
}

bool stays_readable(Range bytes) {
  return this_thread.stack.contains(bytes) ||
         (!is_trust_lost.load(std::memory_order_relaxed) &&
          (program_data.contains(bytes) || main_heap().contains(bytes)));
}

bool can_read(Address byte) {
  return (!pages_need_probing.load(std::memory_order_relaxed) &&
          lies_in_large_block({byte, byte + 1})) ||
         is_readable(byte);
}

bool is_mapped(Range bytes) {
  if (!kAddressSpace.contains(bytes)) return false;
  if (stays_readable(bytes)) return true;
  const KeepErrno keep_errno;
  const Address first_page = bytes.begin / kPageSize * kPageSize;
  // With MS_ASYNC, the kernel does nothing but look for holes.
  return syscall(SYS_msync, first_page, bytes.end - first_page, long{MS_ASYNC}) == 0 ||
         errno != ENOMEM;
}

} // namespace reqsan
