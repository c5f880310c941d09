#include "incidents/hang.h"

#include "common/job/options.h"
#include "common/reports/kinds.h"
#include "common/support/output.h"

namespace reqsan::incidents {
namespace {

// printf would take the decimal point from the program's locale.
std::string in_seconds(Seconds time) {
  const auto milliseconds =
      static_cast<long>(time * 1000 + 0.5); // NOLINT(bugprone-incorrect-roundings)
  std::string text = format("%ld.%03ld", milliseconds / 1000, milliseconds % 1000);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text + (milliseconds == 1000 ? " second" : " seconds");
}

/// Returns text such as " from rank 1 with tag 0".
std::string route_to(const report::PeerReport &peer) {
  const std::string_view parameter = peer.parameter;
  std::string text = parameter == "source" ? " from " : " to ";
  if (parameter == "root") text = " with its root at ";
  text += peer.rank ? format("rank %d", *peer.rank) : "any rank";
  if (peer.world_rank && peer.world_rank != peer.rank)
    text += format(" (rank %d of the job)", *peer.world_rank);
  if (parameter == "root") return text;
  return text + (peer.tag ? format(" with tag %d", *peer.tag) : " with any tag");
}

std::string summary_of(const report::OperationReport &operation) {
  std::string text = operation.call;
  if (!operation.involvement) return text;
  for (const report::PeerReport &peer : operation.involvement->peers)
    text += (&peer == operation.involvement->peers.data() ? "" : " and") + route_to(peer);
  const std::string &communicator = operation.involvement->communicator;
  if (communicator.starts_with('(')) return text + " on a communicator " + communicator;
  return communicator.empty() ? text : text + " on " + communicator;
}

} // namespace

report::Report describe_hang(const CurrentCall &call) {
  report::Report report;
  report.kind = report::kHang;
  add_current_call(report, call);
  const std::size_t awaited = add_pending(report, call);
  const report::OperationReport &current = report.operations[0];
  report.traces.push_back({"stack", "", current.origin});
  report.blamed = current.origin.empty() ? report::SourceFrame{} : current.origin[0];

  report.message =
      summary_of(current) + " has not returned for " + in_seconds(options.hang_timeout) + ".";
  if (awaited == 1) report.message += " It waits for " + summary_of(report.operations[1]) + ".";
  if (awaited > 1)
    report.message +=
        format(" It was given %zu operations, of which some may be over. The first is %s.", awaited,
               summary_of(report.operations[1]).c_str());
  report.texts = {{"during", current.call}};
  report.hint = "see what the other ranks wait for. One with no report is busy outside MPI, or "
                "polls: 'reqsan stacks' shows where. If the wait is normal, raise hang_timeout.";
  return report;
}

} // namespace reqsan::incidents
