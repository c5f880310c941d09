#include "merge/identity.h"

#include "report/kinds.h"
#include "support/output.h"

#include <algorithm>
#include <set>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace reqsan::merge {
namespace {

using Frames = std::span<const SourceFrame>;

std::string file_name_of(const SourceFrame &frame) {
  const std::string &path = frame.file.empty() ? frame.module : frame.file;
  return path.substr(path.rfind('/') + 1);
}

/// A frame has the whole signature, as in "void ns::halo<int>(int)", and an object only "halo".
bool declares(const SourceFrame &frame, const report::ObjectReport &object) {
  if (frame.line != 0 && object.line != 0 &&
      (frame.line < object.line || !object.file.ends_with(file_name_of(frame))))
    return false;
  const std::string name = ' ' + frame.function + '(';
  const std::string owner = object.function.substr(0, object.function.find('<'));
  for (std::size_t at = name.find(owner, 1); at != std::string::npos; at = name.find(owner, at + 1))
    if ((name[at - 1] == ' ' || name[at - 1] == ':') &&
        std::string_view("(<[").find(name[at + owner.size()]) != std::string_view::npos)
      return true;
  return false;
}

/// Whether the defect lies in this function, whoever calls it.
bool holds_defect(const SourceFrame &frame, const Record &record) {
  if (frame.function.empty()) return false;
  if (!record.returned.empty()) return frame.function == record.returned;
  if (record.object && !record.object->function.empty()) return declares(frame, *record.object);
  return record.kind == "request-outlives-heap" &&
         std::ranges::find(record.stack, frame.function, &SourceFrame::function) !=
             record.stack.end();
}

/// Ranks reach one defect by different ways, and recurse to different depths.
Frames inner_frames(const Trace &trace, const Record &record) {
  std::set<std::string_view> functions;
  for (std::size_t depth = 0; depth < trace.size(); ++depth) {
    const SourceFrame &frame = trace[depth];
    if (!frame.function.empty() && !functions.insert(frame.function).second)
      return Frames(trace).first(depth);
    if (holds_defect(frame, record)) return Frames(trace).first(depth + 1);
  }
  return trace;
}

/// Of an overlap. A started persistent operation has two entries.
const Operation &other_operation_of(const Record &record) {
  const auto last = record.operations.end() - 1;
  return last->call == report::kStartCall ? last[-1] : *last;
}

struct Identity {
  std::string call;
  std::string variable;
  Frames frames;
  Frames other_frames{}; // of the second operation in an overlap

  explicit Identity(const Record &record) : variable(record.object ? record.object->name : "") {
    const std::vector<Operation> &operations = record.operations;
    const bool has_origin = !report::is_incident(record.kind) && !operations.empty();
    if (has_origin || (!operations.empty() && operations[0].role == report::kCurrentRole))
      call = operations[0].call;
    frames = inner_frames(has_origin ? operations[0].origin : record.stack, record);
    if (record.kind == "buffer-overlap" && operations.size() > 1)
      other_frames = inner_frames(other_operation_of(record).origin, record);
  }

  [[nodiscard]] std::string text(std::string (*name)(const SourceFrame &)) const {
    std::string text;
    for (const Frames each : {frames, other_frames}) {
      for (const SourceFrame &frame : each) text += name(frame) + '\0' + frame.function + '\0';
      text += '\0';
    }
    return text + call + '\0' + variable;
  }
};

std::string exact_place_of(const SourceFrame &frame) {
  return frame.line != 0 ? frame.file + format(":%010d", frame.line)
                         : file_name_of(frame) + format("+%016zx", frame.offset);
}

} // namespace

std::string key_of(const Record &record) {
  const auto *row = std::ranges::find(report::kKinds, record.kind, &report::KindRow::name);
  return format("%d%02td", static_cast<int>(record.severity), row - report::kKinds) + record.kind +
         '\0' + Identity(record).text(exact_place_of);
}

std::string fingerprint_of(const Record &record) {
  const std::string text = record.kind + '\0' + Identity(record).text(file_name_of);
  return format("%016lx", XXH64(text.data(), text.size(), 0));
}

std::vector<report::Suppression> suppressions_for(const Record &record) {
  const Identity identity(record);
  std::vector<report::Suppression> rules;
  const auto add = [&](const std::string &call, Frames frames) {
    if (auto rule = report::narrowest_suppression(record.kind, call, identity.variable, frames))
      rules.push_back(std::move(*rule));
  };
  // With a rule for it, a deadlock would never end.
  if (record.kind != "hang") add(identity.call, identity.frames);
  if (!identity.other_frames.empty()) add(other_operation_of(record).call, identity.other_frames);
  return rules;
}

} // namespace reqsan::merge
