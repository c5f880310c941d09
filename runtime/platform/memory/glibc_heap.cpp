#include "platform/memory/glibc_heap.h"

#include "common/support/keep_errno.h"
#include "common/support/proc_files.h"
#include "platform/memory/readable.h"

#include <cstdlib>

#include <malloc.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

namespace reqsan::glibc {

// Other libraries' constructors may have grown the heap already.
Address start_of_main_heap() {
  constexpr int kFieldsFromNameToStartOfHeap = 45; // see proc_pid_stat(5)
  const std::string status = file_of_process(getpid(), "stat");
  std::size_t place = status.rfind(')');
  for (int i = 0; i < kFieldsFromNameToStartOfHeap && place != std::string::npos; ++i)
    place = status.find(' ', place + 1);
  const Address end = address_of(sbrk(0));
  const Address start = place != std::string::npos ? std::strtol(&status[place], nullptr, 10) : 0;
  // An emulator such as Valgrind has a heap of its own making.
  return start != 0 && start <= end && end - start < (Address{1} << 30U) &&
                 (start == end || is_readable(start))
             ? start
             : end;
}

Address size_of_last_chunk() { return static_cast<Address>(mallinfo2().keepcost); }

void for_each_block_in(Range main_heap, FunctionRef<void(Address)> visit) {
  Address block = (main_heap.begin + kHeaderSize + kAlignment - 1) & -kAlignment;
  while (block < main_heap.end && is_header(header_of(block))) {
    const Address size = chunk_size_in(header_of(block));
    if (size >= main_heap.end - block) return;
    if ((header_of(block + size) & kPreviousIsInUse) != 0) visit(block);
    block += size;
  }
}

Range arena_at(Address byte) {
  struct HeapInfo {
    Address arena; // lies just after the HeapInfo of its first heap
    Address previous;
    Address size;
    Address open_size;
  };
  const Address start = byte / kLargestArena * kLargestArena;
  // This is anybody's memory, which another thread may take away at any moment.
  HeapInfo info{};
  const iovec copy{&info, sizeof info};
  const iovec original{pointer_to(start), sizeof info};
  const KeepErrno keep_errno;
  if (syscall(SYS_process_vm_readv, getpid(), &copy, 1L, &original, 1L, 0L) != sizeof info)
    return {};
  const bool is_heap = Range{sizeof info, 4 * sizeof info}.contains(info.arena % kLargestArena) &&
                       info.arena > kLargestArena && info.previous % kLargestArena == 0 &&
                       info.size % kPageSize == 0 && info.size <= info.open_size &&
                       info.open_size <= kLargestArena;
  return is_heap ? Range{start, start + info.size} : Range{};
}

} // namespace reqsan::glibc
