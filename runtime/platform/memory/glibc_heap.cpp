#include "platform/memory/glibc_heap.h"

#include "common/support/proc_files.h"
#include "platform/memory/readable.h"

#include <cstdlib>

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

[[gnu::no_sanitize("address", "thread")]] Range arena_at(Address byte) {
  constexpr Address kLargestHeap = Address{64} << 20U;
  struct HeapInfo {
    Address arena; // lies just after the HeapInfo of its first heap
    Address previous;
    Address size;
    Address open_size;
  };
  const Address start = byte / kLargestHeap * kLargestHeap;
  if (!is_readable(start)) return {};
  const auto &info = *pointer_to<const HeapInfo>(start);
  const bool is_heap = Range{sizeof info, 4 * sizeof info}.contains(info.arena % kLargestHeap) &&
                       info.arena > kLargestHeap && info.previous % kLargestHeap == 0 &&
                       info.size % kPageSize == 0 && info.size <= info.open_size &&
                       info.open_size <= kLargestHeap;
  return is_heap && byte < start + info.size ? Range{start, start + info.size} : Range{};
}

} // namespace reqsan::glibc
