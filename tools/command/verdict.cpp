#include "command/verdict.h"

#include "common/support/input.h"
#include "common/support/text.h"
#include "merge/reading.h"
#include "merge/writers.h"

#include <CLI/Validators.hpp>

#include <iostream>

namespace reqsan::tools {
namespace {

std::map<std::string, merge::Writer *> writers() {
  return {{"text", merge::write_text},
          {"json", merge::write_json},
          {"sarif", merge::write_sarif},
          {"junit", merge::write_junit},
          {"html", merge::write_html}};
}

} // namespace

void flush_or_fail(std::ostream &out) {
  if (!out.flush()) throw std::system_error(errno, std::generic_category(), "cannot write");
}

void warn(const std::string &words) { std::cerr << "reqsan: " + printable(words) + '\n'; }

void Verdict::add_options_to(CLI::App &command) {
  command.add_option("--format", format_, "What to print (default: text)")
      ->transform(CLI::IsMember(writers(), CLI::ignore_case));
  command.add_option("--output", output_name_, "Write that to a file, and text to standard error")
      ->type_name("FILE")
      ->transform(with_home);
  command
      .add_option("--source-root", source_root_,
                  "Where the sources are, and what paths are relative to (default: .)")
      ->type_name("DIR")
      ->transform(with_home)
      ->check(CLI::ExistingDirectory.description(""));
  command.add_flag("--allow-missing", policy_.allows_missing,
                   "Pass although the program itself called MPI_Abort");
  command.add_flag("--strict", policy_.is_strict, "Fail for a warning as for an error");
}

void Verdict::open_output() {
  if (output_name_.empty()) return;
  output_.open(output_name_);
  if (!output_)
    throw std::system_error(errno, std::generic_category(), "cannot write '" + output_name_ + "'");
}

int Verdict::print(const Words &places, std::ostream &usual) {
  merge::SourceTree sources(source_root_);
  const merge::Merged merged = merge::read_reports(places, policy_);
  std::ostream &out = output_.is_open() ? output_ : usual;
  writers().at(format_)(merged, sources, out);
  flush_or_fail(out);
  // A CI log must show the cause of a failure, wherever the report has gone.
  if (output_.is_open())
    merge::write_text(merged, sources, std::cerr);
  else if (format_ != "text" && &out != &std::cerr)
    for (const std::string &gap : merged.gaps) warn(gap);
  return merged.exit_code();
}

} // namespace reqsan::tools
