#include "common/job/activation_file.h"

#include "common/support/keep_errno.h"
#include "common/support/output.h"
#include "common/support/proc_files.h"

#include <array>
#include <cstdlib>

#include <fcntl.h>
#include <unistd.h>

namespace reqsan {
namespace {

struct ActivationFile {
  std::string path;
  std::string target = path_of_memfd(kActivationFileName);
};

constinit const ActivationFile *activation_file = nullptr;

// If 'reqsan run' has ended, its pid and descriptor may by now name an unrelated file.
bool is_still_there() {
  std::array<char, 64> target{};
  return readlink(activation_file->path.c_str(), target.data(), target.size() - 1) >= 0 &&
         target.data() == activation_file->target;
}

} // namespace

void find_activation_file() {
  if (const char *path = std::getenv(kActivationFileVariable))
    activation_file = new ActivationFile{path};
}

void write_to_activation_file(char news) {
  const KeepErrno keep_errno;
  if (activation_file == nullptr || !is_still_there()) return;
  const int file = open(activation_file->path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0) return;
  write_all(file, {&news, 1});
  close(file);
}

} // namespace reqsan
