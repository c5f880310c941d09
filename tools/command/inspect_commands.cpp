// This file has 'reqsan ps' and 'reqsan stacks'. Given a launcher, each runs copies of itself
// through it.
#include "command/subcommands.h"
#include "common/support/output.h"
#include "common/support/text.h"
#include "inspect/listings.h"
#include "inspect/live_ranks.h"
#include "inspect/rank_json.h"
#include "inspect/relay.h"
#include "toolchain/process.h"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <random>

#include <unistd.h>

namespace reqsan::tools {
namespace {

struct Settings {
  std::string name;
  bool wants_json = false;
  bool wants_full_stacks = false;
  bool is_copy = false;
  std::string job{};
  Words launcher{};

  [[nodiscard]] Depth depth() const {
    if (name == "ps") return Depth::Calls;
    return wants_full_stacks ? Depth::FullStacks : Depth::Stacks;
  }
};

// The answer goes to standard error, since Open MPI makes standard output a terminal, which cuts
// lines anywhere.
void answer(const Ranks &ranks) {
  std::random_device random;
  const std::uint64_t sender = std::uint64_t{random()} << 32U | random();
  for (const std::string &line : parcels_of(as_json(ranks), sender)) write_all(STDERR_FILENO, line);
}

/// Returns what went wrong, if some answers may be missing.
std::string ask_hosts(const Settings &settings, Ranks &ranks) {
  Words command = concatenate(
      {settings.launcher, {std::filesystem::canonical("/proc/self/exe"), settings.name, "--copy"}});
  if (settings.wants_full_stacks) command.emplace_back("--full");
  if (!settings.job.empty()) command.push_back("--job=" + settings.job);
  const Captured captured = run_captured(command);
  const Delivery delivery = unpack_parcels(captured.output);
  for (const std::string &line : delivery.other_lines) std::cerr << printable(line) << '\n';
  for (const std::string &text : delivery.texts)
    std::ranges::move(ranks_from_json(text), std::back_inserter(ranks));
  const std::string launcher = "'" + settings.launcher[0] + "'";
  if (!captured.has_succeeded) return launcher + " failed, so ranks may be missing.";
  if (delivery.damaged != 0) return launcher + " garbled an answer, so ranks may be missing.";
  return delivery.texts.empty() ? "no answer came through " + launcher + "." : "";
}

/// Several copies may have run on one host.
void put_in_order(Ranks &ranks) {
  const auto process = [](const Rank &rank) {
    return std::tie(rank.job, rank.rank, rank.host, rank.pid);
  };
  std::ranges::sort(
      ranks, {}, [&](const Rank &rank) { return std::pair(process(rank), !rank.problem.empty()); });
  ranks.erase(std::ranges::unique(ranks, {}, process).begin(), ranks.end());
}

void carry_out(const Settings &settings) {
  Ranks ranks;
  std::string failure;
  if (settings.launcher.empty())
    ranks = live_ranks(settings.depth(), settings.job);
  else
    failure = ask_hosts(settings, ranks);
  if (settings.is_copy) {
    answer(ranks);
    return;
  }

  put_in_order(ranks);
  if (settings.wants_json)
    std::cout << as_json(ranks) + '\n';
  else
    std::cout << (settings.depth() == Depth::Calls ? as_table(ranks) : as_merged_stacks(ranks));
  if (!failure.empty()) throw std::runtime_error(failure);
  if (ranks.empty() && !settings.wants_json)
    std::cerr
        << "reqsan: no rank was found. A rank is seen from its MPI_Init on, if it is yours and "
           "runs with ReqSan.\n";
}

CLI::App *add_command(CLI::App &reqsan, const std::shared_ptr<Settings> &settings,
                      const std::string &description) {
  CLI::App *command = reqsan.add_subcommand(settings->name, description);
  command->add_flag("--json", settings->wants_json, "Print an array with an object for each rank");
  command->add_option("--job", settings->job, "Only this job, named as in the output")
      ->type_name("JOB");
  command->add_flag("--copy", settings->is_copy)->group("");
  command->add_option("LAUNCHER",
                      "After --, a command that runs a program on each of the job's hosts");
  command->footer("Example, for many hosts:\n  reqsan " + settings->name +
                  " -- mpiexec -ppn 1 -f hostfile");
  command->callback([settings, command] {
    if (command->count("LAUNCHER") != 0)
      throw CLI::ValidationError("Put -- before the launcher. To choose a job, use --job.");
    carry_out(*settings);
  });
  return command;
}

} // namespace

void add_inspect_commands(CLI::App &reqsan, Words &arguments) {
  Words launcher;
  const auto dashes = std::ranges::find(arguments, "--");
  if (dashes != arguments.end() && (arguments[0] == "ps" || arguments[0] == "stacks")) {
    launcher.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  const auto settings_for = [&](const char *name) {
    return std::make_shared<Settings>(Settings{.name = name, .launcher = launcher});
  };
  add_command(reqsan, settings_for("ps"), "List your live ranks, and the MPI call that each is in");
  const std::shared_ptr<Settings> stacks = settings_for("stacks");
  add_command(reqsan, stacks, "Print the stacks of your live ranks, equal ones merged")
      ->add_flag("--full", stacks->wants_full_stacks,
                 "Also show the frames inside MPI calls, and the library's own threads");
}

} // namespace reqsan::tools
