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

class Fields {
public:
  Fields &add(const char *key, const std::string &json) {
    text_ += format("%s\"%s\":", text_.empty() ? "" : ",", key) + json;
    return *this;
  }
  [[nodiscard]] std::string object() const { return '{' + text_ + '}'; }

private:
  std::string text_;
};

template <typename Item>
std::string array_of(const std::vector<Item> &items, std::string (*write)(const Item &)) {
  std::string text;
  for (const Item &item : items) text += (text.empty() ? "" : ",") + write(item);
  return '[' + text + ']';
}

std::string frame_json(const SourceFrame &frame) {
  return Fields()
      .add("function", text_or_null(frame.function))
      .add("file", text_or_null(frame.file))
      .add("line", line_or_null(frame.line))
      .add("module", text_or_null(frame.module))
      .add("offset", number(static_cast<std::int64_t>(frame.offset)))
      .object();
}

std::string object_json(const ObjectReport &object) {
  return Fields()
      .add("name", text_or_null(object.name))
      .add("size", number(object.size))
      .add("function", text_or_null(object.function))
      .add("file", text_or_null(object.file))
      .add("line", line_or_null(object.line))
      .object();
}

std::string peer_json(const PeerReport &peer) {
  return Fields()
      .add("parameter", json_string(peer.parameter))
      .add("rank", number(peer.rank))
      .add("world_rank", number(peer.world_rank))
      .add("tag", number(peer.tag))
      .object();
}

std::string operation_json(const OperationReport &operation) {
  const auto entry = [&](const std::string &call, const Trace &origin) {
    Fields fields;
    fields.add("call", json_string(call))
        .add("argument", text_or_null(operation.argument))
        .add("arguments", json_string(operation.arguments))
        .add("origin", array_of(origin, frame_json));
    if (const std::optional<Involvement> &involvement = operation.involvement) {
      fields.add("role", json_string(involvement->role))
          .add("communicator", text_or_null(involvement->communicator))
          .add("peers", array_of(involvement->peers, peer_json));
    }
    return fields.object();
  };
  if (operation.creation.empty()) return entry(operation.call, operation.origin);
  return entry(operation.call, operation.creation) + ',' + entry(kStartCall, operation.origin);
}

std::string suppression_json(const SuppressionUse &use) {
  return Fields().add("rule", json_string(use.rule)).add("count", number(use.count)).object();
}

} // namespace

std::string as_json(const Report &report) {
  Fields fields;
  fields.add("schema", number(kSchema))
      .add("kind", json_string(report.kind))
      .add("severity", json_string(kSeverityNames[static_cast<int>(report.severity)]))
      .add("rank", number(report.process.rank))
      .add("ranks", number(report.process.rank_count))
      .add("pid", number(report.process.pid))
      .add("host", json_string(report.process.host));
  if (!report.process.job.empty()) fields.add("job", json_string(report.process.job));
  if (!report.message.empty()) fields.add("message", json_string(report.message));
  for (const auto &[key, value] : report.numbers) fields.add(key, number(value));
  for (const auto &[key, value] : report.texts) fields.add(key, text_or_null(value));
  if (report.object) fields.add("object", object_json(*report.object));
  for (const LabelledTrace &labelled : report.traces)
    fields.add(labelled.key, array_of(labelled.trace, frame_json));
  if (report.severity != Severity::Note) {
    fields.add("operations", array_of(report.operations, operation_json))
        .add("more_operations", number(static_cast<std::int64_t>(report.more_operations)))
        .add("hint", json_string(report.hint));
  }
  if (!report.suppressions.empty())
    fields.add("suppressions", array_of(report.suppressions, suppression_json));
  return fields.object() + '\n';
}

} // namespace reqsan::report
