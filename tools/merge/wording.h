// The sentences that all formats share. They hold users' text, which each format must escape.
#pragma once

#include "merge/merged.h"
#include "merge/source_tree.h"

namespace reqsan::merge {

std::string capitalised(std::string sentence);

/// Such as "Job: mpiexec -n 2 ./app (in /src)", for each that is named.
std::vector<std::string> lines_on(const InvocationList &jobs);

/// Such as "on ranks [0-2] of 4 (host node7), 3 times".
std::string extent_of(const Entry &entry);

/// In the order in which they happen.
enum class Stage : std::uint8_t { Declaration, Post, LaterPost, Death, LateUse, Discovery };

/// A place in the story of a defect.
struct Site {
  std::string caption; // such as "'token' is declared here"
  SourceFrame frame;   // the one to show the source of, with its file as the tree has it
  Trace stack;         // the same for its files; empty for a declaration
  Stage stage = Stage::Declaration;
  bool is_blamed = false;
};

/// In the order in which a report shows them. One is blamed, unless there are none.
std::vector<Site> sites_of(const Record &record, SourceTree &sources);

/// Null if there are none.
const Site *blamed_among(const std::vector<Site> &sites);

/// A heading, and then who waits for whom.
std::vector<std::string> sentences_on(const Hang &hang);

/// What was checked, what could not be, and what was suppressed.
std::vector<std::string> sentences_on_coverage(const Merged &merged);

/// Such as "failed with 1 error and 0 warnings".
std::string outcome_of(const Merged &merged);

} // namespace reqsan::merge
