// This file has what 'reqsan report' and 'reqsan check' share: their options, and the printing of a
// verdict.
#pragma once

#include "common/support/words.h"
#include "merge/merger.h"

#include <CLI/App.hpp>

#include <fstream>

namespace reqsan::tools {

/// Throws if what was written has not arrived.
void flush_or_fail(std::ostream &out);

/// Prints a warning on standard error.
void warn(const std::string &words);

class Verdict {
public:
  /// The parser keeps pointers into this object, so the object must not move.
  void add_options_to(CLI::App &command);

  /// Makes the file of --output, so that a mistake shows early and no older verdict stays.
  void open_output();

  /// Prints the report, to `usual` unless there is an --output. Returns the exit code.
  int print(const Words &places, std::ostream &usual);

private:
  std::string format_ = "text";
  std::string output_name_;
  std::string source_root_ = ".";
  merge::Policy policy_;
  std::ofstream output_;
};

} // namespace reqsan::tools
