#include "common/support/text.h"
#include "merge/markup.h"
#include "merge/writers.h"

namespace reqsan::merge {
namespace {

std::string as_lines(const std::vector<std::string> &sentences) {
  std::string text;
  for (const std::string &sentence : sentences) text += printable(sentence) + '\n';
  return text;
}

void write_test_case(const Entry &entry, bool fails, SourceTree &sources, std::ostream &out) {
  const Record &record = entry.sample;
  const SourceFrame frame = blamed_among(sites_of(record, sources));
  const auto attribute = [&](const char *name, const std::string &value) {
    if (!value.empty()) out << ' ' << name << "=\"" << as_markup(printable(value)) << '"';
  };
  out << "    <testcase";
  attribute("classname", "reqsan." + record.kind);
  // CI systems follow a test by its name, so that has no line number.
  attribute("name", record.kind + (frame.function.empty() ? "" : " in " + frame.function) + " [" +
                        entry.fingerprint + ']');
  attribute("file", frame.file);
  attribute("line", frame.line != 0 ? std::to_string(frame.line) : "");
  const char *element = fails ? "failure" : "system-out";
  out << ">\n      <" << element;
  if (fails) {
    attribute("type", record.kind);
    attribute("message", record.message);
  }
  out << '>' << as_markup(text_of(entry, sources)) << "</" << element << ">\n    </testcase>\n";
}

} // namespace

void write_junit(const Merged &merged, SourceTree &sources, std::ostream &out) {
  const std::string counts =
      R"(name="ReqSan" tests=")" + std::to_string(merged.entries.size() + 1) + "\" failures=\"" +
      std::to_string(merged.failures()) + "\" errors=\"" + (merged.gaps.empty() ? "0" : "1") + '"';
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      << "<testsuites " << counts << ">\n  <testsuite " << counts << ">\n";
  for (const Entry &entry : merged.entries)
    write_test_case(entry, merged.fails(entry), sources, out);

  out << "    <testcase classname=\"reqsan\" name=\"the reports are complete\">\n";
  if (!merged.gaps.empty())
    out << R"(      <error type="incomplete" message=")" << as_markup(printable(merged.gaps[0]))
        << "\">" << as_markup(as_lines(merged.gaps)) << "</error>\n";
  out << "      <system-out>";
  for (const Hang &hang : merged.hangs) out << as_markup(as_lines(sentences_on(hang)));
  out << as_markup(as_lines(sentences_on_coverage(merged))) << "</system-out>\n"
      << "    </testcase>\n  </testsuite>\n</testsuites>\n";
}

} // namespace reqsan::merge
