// Keeps one record for each defect, and a few bytes for each rank.
#pragma once

#include "merge/merged.h"

namespace reqsan::merge {

class Merger {
public:
  void add(Record record);
  void note_cut_line() { ++merged_.totals.cut_lines; }
  void end_file(const std::string &path);
  void note_absent_folder(const std::string &path);

  /// With `allows_missing`, ranks that ended without a word are no gap.
  Merged finish(bool allows_missing) &&;

private:
  struct Job {
    std::map<int, int> summaries; // by rank; launchers use their names for jobs again
    int highest_rank = 0;
    bool has_error = false;
    std::vector<Wait> waits;
  };

  void add_wait(const Record &record, Job &job);
  void add_summary(const Record &record, Job &job);
  void add_finding(Record record);
  void count_operations();
  void find_missing_ranks();

  Merged merged_;
  std::map<std::string, Entry> entries_;
  std::map<std::pair<std::string, int>, Job> jobs_; // by name and size
  std::set<std::string> causes_of_inactivity_;
  std::int64_t latest_posted_ = 0; // in this file
  std::int64_t latest_unchecked_ = 0;
  std::size_t waits_in_file_ = 0;
  bool is_file_explained_ = false;
  bool has_counted_errors_ = false;
  std::int64_t unexplained_files_ = 0;
  std::string first_unexplained_file_;
};

} // namespace reqsan::merge
