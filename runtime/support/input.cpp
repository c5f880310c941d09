#include "support/input.h"

#include <array>
#include <cerrno>

#include <fcntl.h>
#include <unistd.h>

namespace reqsan {

std::optional<std::string> read_file(const std::string &path, std::size_t most_bytes) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  std::string text;
  std::array<char, 16384> chunk;
  ssize_t size = 1;
  while (size > 0 && text.size() <= most_bytes) {
    size = TEMP_FAILURE_RETRY(read(file, chunk.data(), chunk.size()));
    if (size > 0) text.append(chunk.data(), size);
  }
  const int error = errno;
  close(file);
  errno = error;
  return size < 0 ? std::nullopt : std::optional(std::move(text));
}

} // namespace reqsan
