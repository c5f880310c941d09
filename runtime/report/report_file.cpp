#include "report/report_file.h"

#include "support/names.h"
#include "support/options.h"
#include "support/output.h"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace reqsan::report {
namespace {

constinit const std::string *file_path = nullptr;

void make_folders(const std::string &path) {
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    mkdir(path.substr(0, end).c_str(), 0777);
  }
}

/// A pid may come again in a later run, so an existing file is never taken over.
int create_file() {
  const std::string folder = from_starting_folder(options.report_dir.data());
  make_folders(folder);
  std::string host = host_name();
  std::ranges::replace(host, '/', '_');
  for (int attempt = 0;; ++attempt) {
    const std::string path = format("%s/reqsan.%s.%d%s.jsonl", folder.c_str(), host.c_str(),
                                    getpid(), attempt == 0 ? "" : format(".%d", attempt).c_str());
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0) file_path = new std::string(path);
    if (file >= 0 || errno != EEXIST) return file;
  }
}

} // namespace

// The file is not kept open, because programs close descriptors that they do not know.
std::optional<std::string> append_to_report_file(const std::string &line) {
  const int file = file_path != nullptr ? open(file_path->c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)
                                        : create_file();
  int error = file >= 0 && write_all(file, line) ? 0 : errno;
  if (file >= 0 && close(file) != 0 && error == 0) error = errno;
  if (error == 0) return std::nullopt;
  return strerrordesc_np(error); // strerror would load a translation, with malloc
}

void forget_report_file() { file_path = nullptr; }

} // namespace reqsan::report
