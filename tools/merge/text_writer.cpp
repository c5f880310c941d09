#include "common/support/output.h"
#include "common/support/text.h"
#include "merge/writers.h"

namespace reqsan::merge {

std::string text_of(const Entry &entry, SourceTree &sources) {
  const Record &record = entry.sample;
  const std::vector<Site> sites = sites_of(record, sources);
  std::string text;
  const auto line = [&](const std::string &words) { text += printable(words) + '\n'; };
  line((sites.empty() ? "reqsan" : place_of(blamed_among(sites))) + ": " +
       name_of(record.severity) + ": " + record.kind + ' ' + extent_of(entry));
  if (!record.message.empty()) line(record.message);
  for (const Site &site : sites) {
    line(place_of(site.frame) + ": note: " + site.caption);
    for (const SourceLine &source : sources.lines_around(site.frame, 0)) {
      const std::size_t indent = std::min(source.text.find_first_not_of(' '), source.text.size());
      line(format("%5d | ", source.number) + source.text);
      line("      | " + std::string(indent, ' ') + '^');
    }
    for (const std::string &frame : lines_of(site.stack, true)) line("    " + frame);
  }
  for (const std::string &words : lines_on(entry.variants)) line(words);
  for (const std::string &job : lines_on(entry.jobs)) line(job);
  if (!record.hint.empty()) line("Hint: " + record.hint);
  return text;
}

void write_text(const Merged &merged, SourceTree &sources, std::ostream &out) {
  for (const Entry &entry : merged.entries) out << text_of(entry, sources) << '\n';
  for (const Hang &hang : merged.hangs) {
    const std::vector<std::string> sentences = sentences_on(hang);
    out << printable(sentences[0]) << ":\n";
    for (const std::string &sentence : std::span(sentences).subspan(1))
      out << "    " << printable(sentence) << '\n';
    out << '\n';
  }
  for (const std::string &sentence : sentences_on_coverage(merged))
    out << printable(sentence) << '\n';
  for (const std::string &gap : merged.gaps) out << printable(gap) << '\n';
  out << "ReqSan: " << outcome_of(merged) << ".\n";
}

} // namespace reqsan::merge
