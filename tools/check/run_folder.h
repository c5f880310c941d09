// A RunFolder is the folder of one run of 'reqsan check'. common/job/check_layout.h says what
// processes leave in it.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace reqsan::tools {

class RunFolder {
public:
  /// Makes a new folder in `report_dir`, and keeps it. If `report_dir` is empty, the folder is
  /// temporary and the destructor removes it.
  explicit RunFolder(const std::filesystem::path &report_dir);
  RunFolder(const RunFolder &) = delete;
  RunFolder &operator=(const RunFolder &) = delete;
  ~RunFolder();

  /// The path is absolute.
  [[nodiscard]] const std::filesystem::path &path() const { return path_; }

  /// These find out whether ReqSan can check one program, or all that have started since the last
  /// call. Tests may delete their programs, so that cannot wait for the end.
  void examine(const std::filesystem::path &program) const;
  void examine_new_programs();

  /// Stores a cause why the run is incomplete, so that 'reqsan report' gives it too.
  void add_gap(const std::string &sentence, const std::string &command = "") const;

  /// The command has ended. Adds the gaps that only the whole folder shows.
  void close();

private:
  std::filesystem::path path_;
  bool is_temporary_;
  std::set<std::string> examined_;
};

} // namespace reqsan::tools
