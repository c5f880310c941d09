#include "merge/json_parts.h"
#include "merge/writers.h"
#include "report/kinds.h"
#include "support/output.h"
#include "toolchain/installation.h"

namespace reqsan::merge {
namespace {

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
  for (const std::string &job : lines_on(entry.jobs)) words += '\n' + job;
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

void write_sarif(const Merged &merged, SourceTree &sources, std::ostream &out) {
  Json rules = Json::array();
  for (const report::KindRow &kind : report::kKinds)
    rules.push_back({{"id", kind.name}, {"shortDescription", {{"text", kind.meaning}}}});
  Json results = Json::array();
  for (const Entry &entry : merged.entries) results.push_back(sarif_result(entry, sources));

  Json run;
  run["tool"]["driver"] = {
      {"name", "ReqSan"}, {"semanticVersion", tools::version()}, {"rules", std::move(rules)}};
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
