#include "support/output.h"

#include <cerrno>
#include <cstdarg>
#include <cstdio>

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace reqsan {

std::string format(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const int length = std::vsnprintf(nullptr, 0, pattern, arguments);
  va_end(arguments);
  std::string text(length > 0 ? length : 0, '\0');
  va_start(arguments, pattern);
  std::vsnprintf(text.data(), text.size() + 1, pattern, arguments);
  va_end(arguments);
  return text;
}

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

void let_launcher_read_stderr() {
  struct stat status{};
  if (fstat(STDERR_FILENO, &status) != 0 || !S_ISFIFO(status.st_mode)) return;
  for (int milliseconds = 0; milliseconds < 1000; ++milliseconds) {
    int unread = 0;
    if (ioctl(STDERR_FILENO, FIONREAD, &unread) != 0 || unread == 0) return;
    usleep(1000);
  }
}

void exit_now(int status) {
  for (;;) syscall(SYS_exit_group, status);
}

void fatal(std::string_view cause) {
  char line[1024];
  std::snprintf(line, sizeof line, "==%d==ReqSan cannot run: %.*s\n", getpid(),
                static_cast<int>(cause.size()), cause.data());
  write_all(STDERR_FILENO, line);
  let_launcher_read_stderr();
  exit_now(1);
}

} // namespace reqsan
