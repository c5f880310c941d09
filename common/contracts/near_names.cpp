#include "common/contracts/near_names.h"

#include "common/support/spelling.h"

#include <algorithm>

namespace reqsan::contracts {
namespace {

/// Shorter names are near too many others. Nobody types longer ones.
constexpr std::size_t kShortestToVary = 4;
constexpr std::size_t kLongestToVary = 128;

std::vector<std::size_t> hashes_of_variants(std::string_view name) {
  std::string letters = folded(name);
  std::erase(letters, '_');
  const std::hash<std::string> hash;
  std::vector<std::size_t> hashes{hash(letters)};
  if (letters.size() < kShortestToVary || letters.size() > kLongestToVary) return hashes;
  for (std::size_t lost = 0; lost < letters.size(); ++lost)
    hashes.push_back(hash(std::string(letters).erase(lost, 1)));
  return hashes;
}

} // namespace

void NearNames::add(const Rule &rule) {
  for (const std::size_t hash : hashes_of_variants(rule.terms.function))
    rules_.emplace(hash, &rule);
}

std::set<const Rule *> NearNames::near(std::string_view name) const {
  std::set<const Rule *> found;
  while (true) {
    for (const std::size_t hash : hashes_of_variants(name)) {
      const auto [first, last] = rules_.equal_range(hash);
      for (auto entry = first; entry != last; ++entry) found.insert(entry->second);
    }
    const std::size_t scope_end = name.find("::");
    if (scope_end == std::string_view::npos) return found;
    name.remove_prefix(scope_end + 2);
  }
}

bool is_slip_for(std::string_view typed, std::string_view name) {
  std::string mended(typed);
  const auto first = std::ranges::mismatch(mended, name).in1;
  const auto is_letter = [](char sign) { return sign >= 'A'; }; // copy12 and copy21 are both real
  if (mended.end() - first < 2 || !is_letter(first[0]) || !is_letter(first[1])) return false;
  std::iter_swap(first, first + 1);
  return mended == name;
}

} // namespace reqsan::contracts
