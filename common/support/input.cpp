#include "common/support/input.h"

#include "common/support/keep_errno.h"

#include <array>
#include <cstdlib>

#include <fcntl.h>
#include <unistd.h>

namespace reqsan {

std::optional<std::string> read_all(int descriptor, std::size_t most_bytes) {
  std::string text;
  std::array<char, 16384> chunk;
  ssize_t size = 1;
  while (size > 0 && text.size() <= most_bytes) {
    size = TEMP_FAILURE_RETRY(read(descriptor, chunk.data(), chunk.size()));
    if (size > 0) text.append(chunk.data(), size);
  }
  return size < 0 ? std::nullopt : std::optional(std::move(text));
}

std::optional<std::string> read_file(const std::string &path, std::size_t most_bytes) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  std::optional<std::string> text = read_all(file, most_bytes);
  const KeepErrno keep_errno;
  close(file);
  return text;
}

std::string with_home(std::string_view path) {
  const char *home = std::getenv("HOME");
  if (home == nullptr || *home == '\0' || (path != "~" && !path.starts_with("~/")))
    return std::string(path);
  return home + std::string(path.substr(1));
}

} // namespace reqsan
