#include "common/job/lost_reports.h"

#include "common/support/output.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace reqsan {

std::optional<std::string> mark_of_lost_reports(const std::string &folder) {
  struct statx status{};
  if (statx(AT_FDCWD, folder.c_str(), 0, STATX_TYPE | STATX_INO | STATX_BTIME, &status) != 0 ||
      !S_ISDIR(status.stx_mode))
    return std::nullopt;
  // TMPDIR is not used, because it would differ between the users who must find the mark.
  return format("/tmp/reqsan-lost.%u.%u.%llu.%lld.%u", status.stx_dev_major, status.stx_dev_minor,
                status.stx_ino, status.stx_btime.tv_sec, status.stx_btime.tv_nsec);
}

} // namespace reqsan
