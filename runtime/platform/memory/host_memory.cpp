// Which memory the host can read. Probing costs a system call, so the stack, the program's
// own data, the main heap and large blocks are trusted, for as long as the program has not closed a
// part of them.
#include "platform/memory/host_memory.h"
#include "common/support/keep_errno.h"
#include "core/checksums.h"
#include "core/index/thread_stacks.h"
#include "platform/loader/modules.h"
#include "platform/loader/next_symbol.h"
#include "platform/memory/large_blocks.h"
#include "platform/memory/readable.h"
#include "platform/threads/library_call.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

extern "C" void *__curbrk;

namespace reqsan::os {
namespace {

constinit Range program_data;
constinit Address heap_begin = INTPTR_MAX;
constinit std::atomic<bool> is_trust_lost{false};

Range main_heap() {
  return {heap_begin, address_of(std::atomic_ref(__curbrk).load(std::memory_order_relaxed))};
}

bool is_trusted(Range bytes) {
  return core::own_stack().contains(bytes) ||
         (!is_trust_lost.load(std::memory_order_relaxed) &&
          (program_data.contains(bytes) || main_heap().contains(bytes)));
}

void note_protection(Range pages, int protection) {
  // The MPI library closes only pages of its own.
  if ((protection & (PROT_READ | PROT_WRITE)) != 0 || LibraryCall::current() != nullptr) return;
  core::pages_were_closed = true;
  if (program_data.overlaps(pages) || main_heap().overlaps(pages)) is_trust_lost = true;
}

} // namespace

void find_host_memory() {
  program_data = writable_data_of_program();
  heap_begin = address_of(sbrk(0));
}

} // namespace reqsan::os

bool reqsan::core::stays_readable(Range bytes) { return os::is_trusted(bytes); }

bool reqsan::core::can_read(Address byte) {
  return (!pages_were_closed.load(std::memory_order_relaxed) &&
          os::lies_in_large_block({byte, byte + 1})) ||
         os::is_readable(byte);
}

bool reqsan::core::is_mapped(Range bytes) {
  if (!kAddressSpace.contains(bytes)) return false;
  if (os::is_trusted(bytes)) return true;
  const KeepErrno keep_errno;
  const Address first_page = bytes.begin / kPageSize * kPageSize;
  // With MS_ASYNC, the kernel does nothing but look for holes.
  return syscall(SYS_msync, first_page, bytes.end - first_page, long{MS_ASYNC}) == 0 ||
         errno != ENOMEM;
}

REQSAN_EXPORT int mprotect(void *address, std::size_t size, int protection) noexcept {
  reqsan::os::note_protection(reqsan::Range::of(address, size), protection);
  return REQSAN_NEXT(mprotect)(address, size, protection);
}
