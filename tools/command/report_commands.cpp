#include "command/subcommands.h"
#include "merge/identity.h"
#include "merge/reading.h"
#include "merge/writers.h"
#include "support/text.h"

#include <CLI/Validators.hpp>

#include <iostream>

namespace reqsan::tools {
namespace {

struct Settings {
  Words places;
  std::string format = "text";
  std::string source_root = ".";
  bool allows_missing = false;
};

std::map<std::string, merge::Writer *> writers() {
  return {{"text", merge::write_text},
          {"json", merge::write_json},
          {"sarif", merge::write_sarif},
          {"junit", merge::write_junit},
          {"html", merge::write_html}};
}

merge::Merged merged_for(const Settings &settings) {
  merge::Merger merger;
  merge::read_reports(settings.places, merger);
  return std::move(merger).finish({.allows_missing = settings.allows_missing});
}

void flush_or_fail() {
  if (!std::cout.flush()) throw std::system_error(errno, std::generic_category(), "cannot write");
}

void warn(const std::string &words) { std::cerr << "reqsan: " + printable(words) + '\n'; }

void report(const Settings &settings) {
  merge::SourceTree sources(settings.source_root);
  const merge::Merged merged = merged_for(settings);
  writers().at(settings.format)(merged, sources, std::cout);
  flush_or_fail();
  if (settings.format != "text") // which then goes to a file, and leaves a CI log with no cause
    for (const std::string &gap : merged.gaps) warn(gap);
  throw CLI::RuntimeError(merged.exit_code());
}

void suppress(const Settings &settings) {
  const merge::Merged merged = merged_for(settings);
  merge::write_suppressions(merged, std::cout);
  flush_or_fail();
  for (const std::string &gap : merged.gaps) warn(gap);
  for (const merge::Entry &entry : merged.entries)
    if (merge::suppressions_for(entry.sample).empty())
      warn("there is no rule for this " + entry.sample.kind + ": " + entry.sample.message);
  if (merged.totals.errors != 0 && merged.totals.finished < merged.totals.files)
    warn("some ranks ended early, so this lacks their further defects and the rules that they "
         "used. Run with halt_on_error=0 to get them all.");
  throw CLI::RuntimeError(merged.gaps.empty() ? 0 : merge::kIncompleteExitCode);
}

CLI::App *add_command(CLI::App &reqsan, const char *name, const char *description,
                      void (*run)(const Settings &), const std::shared_ptr<Settings> &settings) {
  CLI::App *command = reqsan.add_subcommand(name, description);
  command->add_option("DIR", settings->places, "What report_dir named; or several, or their files")
      ->type_name("")
      ->required();
  command->callback([run, settings] { run(*settings); });
  return command;
}

} // namespace

void add_report_commands(CLI::App &reqsan) {
  const auto settings = std::make_shared<Settings>();
  CLI::App *command =
      add_command(reqsan, "report", "Merge the reports of one or more jobs", report, settings);
  command->add_option("--format", settings->format, "What to print (default: text)")
      ->transform(CLI::IsMember(writers(), CLI::ignore_case));
  command
      ->add_option("--source-root", settings->source_root,
                   "Where the sources are, and what paths are relative to (default: .)")
      ->type_name("DIR")
      ->check(CLI::ExistingDirectory.description(""));
  command->add_flag("--allow-missing", settings->allows_missing,
                    "Pass although some ranks did not finish, as in tests of MPI_Abort");
  command->footer("Exit code: 0 if all is well, 66 with errors, 3 if reports are missing or ReqSan "
                  "was not active, 1 if they cannot be read.");

  add_command(reqsan, "suppress", "Print suppressions for the defects that a run found", suppress,
              settings)
      ->footer("Example:\n  reqsan suppress reports > reqsan.supp");
}

} // namespace reqsan::tools
