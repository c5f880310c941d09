#include "entry/annotations/sites.h"

#include "base/growing_table.h"
#include "common/support/output.h"
#include "mpi/datatypes/contract_types.h"
#include "report/reporter.h"

#include <cstring>
#include <tuple>

namespace reqsan::annotations {
namespace {

// The number of sites is limited, since a program may put a serial number into each name.
constexpr std::size_t kMostSites = 16384;
constexpr std::size_t kLongestName = 1024;

std::vector<core::Argument> describe(const core::Posting &posting) {
  const auto &site = static_cast<const Site &>(*posting.call);
  const core::Word address = posting.arguments[kAddress];
  const bool has_datatype = site.source == Source::ContractWithDatatype;
  std::vector<core::Argument> arguments{
      {site.parameter, format("%#lx", address), address},
      {has_datatype ? "count" : "bytes", format("%lu", posting.arguments[kSize])}};
  if (has_datatype)
    arguments.push_back({"datatype", mpi::spell_contract_type(posting.arguments[kDatatype])});
  return arguments;
}

constexpr core::Library kLibrary{
    .name = "the library", .describe = describe, .is_intercepted = false};

constexpr Site make_site(const char *call, const char *parameter, Source source) {
  return {{.name = call,
           .library = &kLibrary,
           .how_to_complete = "complete the operation",
           .is_under_contract = source != Source::Annotation},
          parameter,
          source};
}

struct Entry {
  using Key = std::tuple<std::string_view, std::string_view, Source>;

  explicit Entry(Key key)
      : call(std::get<0>(key)), parameter(std::get<1>(key)),
        site(make_site(call.c_str(), parameter.c_str(), std::get<2>(key))) {}

  [[nodiscard]] Key key() const { return {call, parameter, site.source}; }
  static std::uint64_t hash(Key key) { return std::hash<std::string_view>()(std::get<0>(key)); }

  std::string call;
  std::string parameter;
  Site site;
  Entry *next_in_bucket = nullptr;
};

constinit GrowingTable<Entry, 11> entries;
constinit std::atomic<std::size_t> entry_count{0};

std::string_view shortened(const char *name) { return {name, strnlen(name, kLongestName)}; }

} // namespace

const Site &site_for(const char *call, const char *parameter, Source source) {
  static constexpr Site kNameless = make_site("operation", "address", Source::Annotation);
  static constinit report::OneTimeNote note(
      "annotations use too many different names, so further ones are just called 'operation'.");
  if (call == nullptr || *call == '\0') return kNameless;
  const Entry::Key key{shortened(call), shortened(parameter), source};
  if (const Entry *entry = entries.find(key)) return entry->site;
  if (source == Source::Annotation &&
      entry_count.fetch_add(1, std::memory_order_relaxed) >= kMostSites) {
    note.say_once();
    return kNameless;
  }
  auto *fresh = new Entry(key);
  const Entry *entry = entries.insert(fresh);
  if (entry != fresh) delete fresh;
  return entry->site;
}

} // namespace reqsan::annotations
