#include "common/reports/report.h"

#include "common/support/output.h"
#include "common/support/text.h"

namespace reqsan::report {
namespace {

std::string number(std::optional<std::int64_t> value) {
  return value ? format("%ld", *value) : "null";
}
std::string line_or_null(int line) { return line != 0 ? number(line) : "null"; }
std::string text_or_null(const std::string &text) {
  return text.empty() ? "null" : json_string(text);
}

/// Each field is a key and its value, which is JSON already.
using Fields = std::vector<std::pair<const char *, std::string>>;

std::string object_of(const Fields &fields) {
  std::string text;
  for (const auto &[key, json] : fields)
    text += format("%s\"%s\":", text.empty() ? "" : ",", key) + json;
  return '{' + text + '}';
}

template <typename Item>
std::string array_of(const std::vector<Item> &items, std::string (*write)(const Item &)) {
  std::string text;
  for (const Item &item : items) text += (text.empty() ? "" : ",") + write(item);
  return '[' + text + ']';
}

std::string frame_json(const SourceFrame &frame) {
  return object_of({{"function", text_or_null(frame.function)},
                    {"file", text_or_null(frame.file)},
                    {"line", line_or_null(frame.line)},
                    {"module", text_or_null(frame.module)},
                    {"offset", number(static_cast<std::int64_t>(frame.offset))}});
}

std::string object_json(const ObjectReport &object) {
  return object_of({{"name", text_or_null(object.name)},
                    {"size", number(object.size)},
                    {"function", text_or_null(object.function)},
                    {"file", text_or_null(object.file)},
                    {"line", line_or_null(object.line)}});
}

std::string peer_json(const PeerReport &peer) {
  return object_of({{"parameter", json_string(peer.parameter)},
                    {"rank", number(peer.rank)},
                    {"world_rank", number(peer.world_rank)},
                    {"tag", number(peer.tag)}});
}

std::string operation_json(const OperationReport &operation) {
  const auto entry = [&](const std::string &call, const Trace &origin) {
    Fields fields = {{"call", json_string(call)},
                     {"argument", text_or_null(operation.argument)},
                     {"arguments", json_string(operation.arguments)},
                     {"origin", array_of(origin, frame_json)}};
    if (const std::optional<Involvement> &involvement = operation.involvement) {
      fields.emplace_back("role", json_string(involvement->role));
      fields.emplace_back("communicator", text_or_null(involvement->communicator));
      fields.emplace_back("peers", array_of(involvement->peers, peer_json));
    }
    return object_of(fields);
  };
  if (operation.creation.empty()) return entry(operation.call, operation.origin);
  return entry(operation.call, operation.creation) + ',' + entry(kStartCall, operation.origin);
}

std::string suppression_json(const SuppressionUse &use) {
  return object_of({{"rule", json_string(use.rule)}, {"count", number(use.count)}});
}

} // namespace

std::string as_json(const Report &report) {
  Fields fields = {{"schema", number(kSchema)},
                   {"kind", json_string(report.kind)},
                   {"severity", json_string(kSeverityNames[static_cast<int>(report.severity)])},
                   {"rank", number(report.process.rank)},
                   {"ranks", number(report.process.rank_count)},
                   {"pid", number(report.process.pid)},
                   {"host", json_string(report.process.host)}};
  if (!report.process.job.empty()) fields.emplace_back("job", json_string(report.process.job));
  if (!report.message.empty()) fields.emplace_back("message", json_string(report.message));
  for (const auto &[key, value] : report.numbers) fields.emplace_back(key, number(value));
  for (const auto &[key, value] : report.texts) fields.emplace_back(key, text_or_null(value));
  if (report.object) fields.emplace_back("object", object_json(*report.object));
  for (const LabelledTrace &labelled : report.traces)
    fields.emplace_back(labelled.key, array_of(labelled.trace, frame_json));
  if (report.severity != Severity::Note) {
    fields.emplace_back("operations", array_of(report.operations, operation_json));
    fields.emplace_back("more_operations",
                        number(static_cast<std::int64_t>(report.more_operations)));
    fields.emplace_back("hint", json_string(report.hint));
  }
  if (!report.suppressions.empty())
    fields.emplace_back("suppressions", array_of(report.suppressions, suppression_json));
  return object_of(fields) + '\n';
}

} // namespace reqsan::report
