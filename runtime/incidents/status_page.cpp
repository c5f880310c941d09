#include "incidents/status_page.h"

#include "common/job/options.h"
#include "common/support/keep_errno.h"
#include "common/support/proc_files.h"
#include "core/index/buffer_index.h"
#include "platform/loader/modules.h"
#include "platform/signals/debugger.h"
#include "platform/threads/known_threads.h"
#include "report/job.h"
#include "report/reporter.h"

#include <sys/mman.h>
#include <unistd.h>

namespace reqsan::incidents {
namespace {

static_assert(offsetof(ThreadCalls, innermost) == 0 && offsetof(CallSite, function) == 0 &&
              offsetof(core::CallInfo, name) == 0 &&
              core::BufferIndex::kMostIndexes == RankStatusPage::kMostThreads);

RankStatusPage *map_status_page() {
  const int file = memfd_create(kStatusPageName, MFD_CLOEXEC);
  if (file < 0) return nullptr;
  void *page = ftruncate(file, kPageSize) == 0
                   ? mmap(nullptr, kPageSize, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0)
                   : MAP_FAILED;
  close(file);
  if (page == MAP_FAILED) return nullptr;
  madvise(page, kPageSize, MADV_DONTFORK);
  return static_cast<RankStatusPage *>(page);
}

} // namespace

bool descends_from_rank() {
  const std::string status_page = path_of_memfd(kStatusPageName);
  for (int pid = getppid(); pid > 1; pid = parent_of(pid))
    if (file_of_process(pid, "maps").find(status_page) != std::string::npos) return true;
  return false;
}

void publish_status_page() {
  static constinit report::OneTimeNote note(
      "this system has no memfd_create, so 'reqsan ps' and 'reqsan stacks' do not see this rank.");
  static constinit RankStatusPage *status_page = nullptr;
  const KeepErrno keep_errno;
  if (options.allow_ptrace) admit_debuggers();
  if (status_page == nullptr) status_page = map_status_page();
  if (status_page == nullptr) {
    note.say_once();
    return;
  }
  *status_page = {.pid = getpid(),
                  .rank = report::rank().value_or(-1),
                  .rank_count = report::rank_count().value_or(-1),
                  .runtime = runtime_extent().begin,
                  .threads = address_of_known_threads(),
                  .indexes = address_of(core::buffer_index.all().data())};
}

} // namespace reqsan::incidents
