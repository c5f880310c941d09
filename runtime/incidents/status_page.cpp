#include "common/job/status_page.h"

#include "common/job/options.h"
#include "common/support/keep_errno.h"
#include "common/support/proc_files.h"
#include "core/index/buffer_index.h"
#include "core/tally.h"
#include "platform/loader/modules.h"
#include "platform/signals/debugger.h"
#include "platform/threads/known_threads.h"
#include "report/job.h"
#include "report/reporter.h"

#include <sys/mman.h>
#include <unistd.h>

namespace reqsan::os {
namespace {

static_assert(offsetof(ThreadCalls, innermost) == 0 && offsetof(CallSite, function) == 0 &&
              offsetof(core::CallInfo, name) == 0);

Board *map_board() {
  const int file = memfd_create(kBoardName, MFD_CLOEXEC);
  if (file < 0) return nullptr;
  void *page = ftruncate(file, kPageSize) == 0
                   ? mmap(nullptr, kPageSize, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0)
                   : MAP_FAILED;
  close(file);
  if (page == MAP_FAILED) return nullptr;
  madvise(page, kPageSize, MADV_DONTFORK);
  return static_cast<Board *>(page);
}

} // namespace

bool descends_from_rank() {
  const std::string board = path_of_memfd(kBoardName);
  for (int pid = getppid(); pid > 1; pid = parent_of(pid))
    if (file_of_process(pid, "maps").find(board) != std::string::npos) return true;
  return false;
}

void show_board() {
  static constinit report::OneTimeNote note(
      "this system has no memfd_create, so 'reqsan ps' and 'reqsan stacks' do not see this rank.");
  static constinit Board *board = nullptr;
  const KeepErrno keep_errno;
  if (options.allow_ptrace) admit_debuggers();
  if (board == nullptr) board = map_board();
  if (board == nullptr) {
    note.say_once();
    return;
  }
  *board = {.pid = getpid(),
            .rank = report::rank().value_or(-1),
            .rank_count = report::rank_count().value_or(-1),
            .runtime = runtime_extent().begin,
            .threads = address_of_known_threads(),
            .pending_count = address_of(&core::tally.pending),
            .pending_bits = core::buffer_index.recent().address_of_used()};
}

} // namespace reqsan::os
