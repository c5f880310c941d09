#include "checks/late_writes/snapshot.h"

#include "platform/arch/x86_64/bytes.h"

#include <algorithm>

namespace reqsan::late_writes {
namespace {

std::vector<Range> sorted_runs(std::span<const core::Footprint> footprints, Range window) {
  std::vector<Range> runs;
  for (const core::Footprint &footprint : footprints) {
    footprint.for_each_run(window, [&](Range run) {
      runs.push_back(run);
      return true;
    });
  }
  std::ranges::sort(runs, {}, &Range::begin);
  return runs;
}

// These bytes cross the red zones of ASan's frames, so they must not go through memcmp.
[[gnu::no_sanitize_address]] Range difference(const std::byte *saved, Range run) {
  using Word = std::uint64_t __attribute__((aligned(1), may_alias));
  const auto *now = pointer_to<const std::byte>(run.begin);
  const auto word_at = [](const std::byte *byte) { return *reinterpret_cast<const Word *>(byte); };
  Address first = 0;
  Address end = run.size();
  while (first + 8 <= end && word_at(now + first) == word_at(saved + first)) first += 8;
  while (first < end && now[first] == saved[first]) ++first;
  while (first < end && now[end - 1] == saved[end - 1]) --end;
  return {run.begin + first, run.begin + end};
}

} // namespace

Snapshot::Snapshot(const core::Footprint &footprint, Range window,
                   std::span<const core::Footprint> excluded) {
  const std::vector<Range> holes = sorted_runs(excluded, window);
  auto hole = holes.begin();
  Address next = window.begin;
  std::size_t size = 0;
  for (const Range run : sorted_runs({&footprint, 1}, window)) {
    for (next = std::max(next, run.begin); next < run.end;) {
      if (hole != holes.end() && hole->begin <= next) {
        next = std::max(next, hole++->end);
        continue;
      }
      runs_.push_back({next, hole != holes.end() ? std::min(run.end, hole->begin) : run.end});
      size += runs_.back().size();
      next = runs_.back().end;
    }
  }
  bytes_.resize(size);
  std::byte *saved = bytes_.data();
  for (const Range run : runs_) {
    copy_unchecked(saved, pointer_to(run.begin), run.size());
    saved += run.size();
  }
}

Range Snapshot::changes() const {
  Range all;
  const std::byte *saved = bytes_.data();
  for (const Range run : runs_) {
    const Range changed = difference(saved, run);
    if (!changed.empty()) all = {all.empty() ? changed.begin : all.begin, changed.end};
    saved += run.size();
  }
  return all;
}

void Snapshot::restore() const {
  const std::byte *saved = bytes_.data();
  for (const Range run : runs_) {
    copy_unchecked(pointer_to(run.begin), saved, run.size());
    saved += run.size();
  }
}

} // namespace reqsan::late_writes
