#include "common/calls/lookup.h"

// NOLINTBEGIN(modernize-macro-to-enum)
#define MPI_VERSION 4
#define MPI_SUBVERSION 1
// NOLINTEND(modernize-macro-to-enum)
#include "common/calls/call_table.h"

#include <algorithm>

namespace reqsan::mpi {
namespace {

constexpr std::initializer_list<const CallSpec *> kCalls = {
#define REQSAN_CALL(name, ...) &table::name,
#include "common/calls/calls.def"
#undef REQSAN_CALL
};

} // namespace

const CallSpec *find_call(std::string_view name) {
  if (name.starts_with("PMPI")) name.remove_prefix(1);
  // Open MPI 4 has the persistent collectives under this prefix.
  const bool is_extension = name.starts_with("MPIX_");
  if (!is_extension && !name.starts_with("MPI_")) return nullptr;
  const auto stem = [](std::string_view text) { return text.substr(text.find('_')); };
  for (const CallSpec *call : kCalls)
    if (stem(name) == stem(call->name))
      return !is_extension || call->effect == Effect::PostsPersistent ? call : nullptr;
  return nullptr;
}

bool needs_every_rank(const CallSpec &call) {
  std::string_view name = call.name;
  if (name.ends_with("_c")) name.remove_suffix(2); // the form for large counts
  return std::ranges::find(table::kNeedEveryRank, name, &CallSpec::name) !=
         table::kNeedEveryRank.end();
}

} // namespace reqsan::mpi
