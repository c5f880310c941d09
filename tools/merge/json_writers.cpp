// The JSON and the SARIF format.
#include "merge/writers.h"
#include "report/kinds.h"
#include "support/output.h"
#include "toolchain/build_config.h"

#include <nlohmann/json.hpp>

namespace reqsan::merge {
namespace {

using Json = nlohmann::ordered_json;

// Escaping all but ASCII also keeps the C1 controls off a terminal.
void dump(const Json &json, std::ostream &out) {
  out << json.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) << '\n';
}

Json json_of(const RankSet &ranks) {
  Json ranges = Json::array();
  for (const auto &[first, last] : ranks.ranges()) ranges.push_back({first, last});
  return ranges;
}

Json extent_json(const Entry &entry) {
  return {{"count", entry.count},
          {"rank_ranges", json_of(entry.ranks)},
          {"rank_list", entry.ranks.text()},
          {"hosts", entry.hosts}};
}

Json json_of(const Hang &hang) {
  Json waits = Json::array();
  for (const WaitGroup &group : hang.groups)
    waits.push_back(
        {{"rank_ranges", json_of(group.ranks)},
         {"call", group.call},
         {"peer_ranges", json_of(group.peers)},
         {"other_peers", group.other_peers.empty() ? Json() : Json(group.other_peers)}});
  return {{"job", hang.job.empty() ? Json() : Json(hang.job)},
          {"waits", std::move(waits)},
          {"cycle", hang.cycle},
          {"cycle_is_certain", hang.is_cycle_certain},
          {"silent_ranges", json_of(hang.silent)}};
}

Json counts_json(const std::map<std::string, std::int64_t> &counts, const char *key) {
  Json list = Json::array();
  for (const auto &[text, count] : counts) list.push_back({{key, text}, {"count", count}});
  return list;
}

Json json_of(const Totals &totals) {
  return {{"errors", totals.errors},      {"warnings", totals.warnings},
          {"checked", totals.checked},    {"unchecked", totals.unchecked},
          {"files", totals.files},        {"finished", totals.finished},
          {"cut_lines", totals.cut_lines}};
}

constexpr const char *kSourceRoot = "SRCROOT";

std::string as_uri(const std::filesystem::path &path) {
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const unsigned char byte : path.native()) {
    const bool is_plain =
        std::isalnum(byte) != 0 ||
        std::string_view("-._~/").find(static_cast<char>(byte)) != std::string::npos;
    uri += is_plain ? format("%c", byte) : format("%%%02X", byte);
  }
  return uri;
}

/// In SARIF, braces mark placeholders, and "[text](target)" is a link.
Json sarif_message(const std::string &words) {
  std::string text;
  for (const char sign : words) {
    if (sign == '{' || sign == '}') text += sign;
    if (sign == '(' && text.ends_with(']')) text += ' ';
    text += sign;
  }
  return {{"text", text}};
}

Json sarif_location(const SourceFrame &frame) {
  Json location = Json::object();
  if (!frame.file.empty()) {
    Json &physical = location["physicalLocation"];
    physical["artifactLocation"] = {{"uri", as_uri(frame.file)}};
    if (!frame.file.starts_with('/')) physical["artifactLocation"]["uriBaseId"] = kSourceRoot;
    if (frame.line != 0) physical["region"] = {{"startLine", frame.line}};
  }
  if (!frame.function.empty())
    location["logicalLocations"].push_back(
        {{"fullyQualifiedName", frame.function}, {"kind", "function"}});
  return location;
}

Json sarif_stack(const Site &site) {
  Json frames = Json::array();
  for (const SourceFrame &frame : site.stack) {
    frames.push_back({{"location", sarif_location(frame)}});
    if (!frame.module.empty()) frames.back()["module"] = frame.module;
  }
  return {{"message", sarif_message(site.caption)}, {"frames", std::move(frames)}};
}

Json sarif_result(const Entry &entry, SourceTree &sources) {
  const Record &record = entry.sample;
  std::string words = (record.message.empty() ? record.kind + '.' : record.message) +
                      " It happened " + extent_of(entry) + '.';
  if (!record.hint.empty()) words += " Hint: " + record.hint;
  Json result = {{"ruleId", record.kind},
                 {"level", name_of(record.severity)},
                 {"message", sarif_message(words)},
                 {"occurrenceCount", entry.count},
                 {"partialFingerprints", {{"reqsan/v1", entry.fingerprint}}},
                 {"properties", extent_json(entry)}};
  std::set<std::string> stacks; // SARIF wants them unique, but a loop posts many from one place
  for (const Site &site : sites_of(record, sources)) {
    Json location = sarif_location(site.frame);
    if (site.is_blamed) result["locations"].push_back(location);
    location["id"] = result["relatedLocations"].size();
    location["message"] = sarif_message(site.caption);
    result["relatedLocations"].push_back(std::move(location));
    if (site.stack.empty()) continue;
    Json stack = sarif_stack(site);
    if (stacks.insert(stack.dump(-1, ' ', true, Json::error_handler_t::replace)).second)
      result["stacks"].push_back(std::move(stack));
  }
  return result;
}

Json sarif_invocation(const Merged &merged) {
  Json notes = Json::array();
  const auto note = [&](const char *level, const std::string &words) {
    notes.push_back({{"level", level}, {"message", sarif_message(words)}});
  };
  for (const std::string &gap : merged.gaps) note("error", gap);
  for (const Hang &hang : merged.hangs)
    for (const std::string &sentence : sentences_on(hang)) note("note", sentence);
  for (const std::string &sentence : sentences_on_coverage(merged)) note("note", sentence);
  return {{"executionSuccessful", merged.gaps.empty()},
          {"exitCode", merged.exit_code()},
          {"toolExecutionNotifications", std::move(notes)}};
}

} // namespace

void write_json(const Merged &merged, SourceTree & /*sources*/, std::ostream &out) {
  Json entries = Json::array();
  for (const Entry &entry : merged.entries) {
    Json fields = Json::parse(entry.sample.line);
    fields.update(extent_json(entry));
    fields["fingerprint"] = entry.fingerprint;
    entries.push_back(std::move(fields));
  }
  Json hangs = Json::array();
  for (const Hang &hang : merged.hangs) hangs.push_back(json_of(hang));
  dump({{"schema", report::kSchema},
        {"verdict", merged.verdict()},
        {"summary", json_of(merged.totals)},
        {"gaps", merged.gaps},
        {"entries", std::move(entries)},
        {"hangs", std::move(hangs)},
        {"limitations", counts_json(merged.limitations, "message")},
        {"suppressions", counts_json(merged.suppressions, "rule")}},
       out);
}

void write_sarif(const Merged &merged, SourceTree &sources, std::ostream &out) {
  Json rules = Json::array();
  for (const report::KindRow &kind : report::kKinds)
    rules.push_back({{"id", kind.name}, {"shortDescription", {{"text", kind.meaning}}}});
  Json results = Json::array();
  for (const Entry &entry : merged.entries) results.push_back(sarif_result(entry, sources));

  Json run;
  run["tool"]["driver"] = {
      {"name", "ReqSan"}, {"semanticVersion", tools::build::kVersion}, {"rules", std::move(rules)}};
  run["originalUriBaseIds"][kSourceRoot]["uri"] = as_uri(sources.root() / "");
  run["invocations"].push_back(sarif_invocation(merged));
  run["results"] = std::move(results);
  run["properties"] = json_of(merged.totals);
  Json log = {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                          "sarif-schema-2.1.0.json"},
              {"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  dump(log, out);
}

} // namespace reqsan::merge
