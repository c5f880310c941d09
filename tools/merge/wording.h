// These are the sentences that all formats share. They hold users' text, which each format must
// escape.
#pragma once

#include "merge/merged.h"
#include "merge/source_tree.h"

namespace reqsan::merge {

std::string capitalised(std::string sentence);

/// Returns a line such as "Job: mpiexec -n 2 ./app (in /src)" for each job that is named.
std::vector<std::string> lines_on(const InvocationList &jobs);

/// Returns a phrase such as "on ranks [0-2] of 4 (host node7), 3 times".
std::string extent_of(const Entry &entry);

/// The stages are listed in the order in which they happen, which is that of SARIF's steps.
enum class Stage : std::uint8_t { Declaration, Post, LaterPost, Death, LateUse, Discovery };

/// A Site is a place in the source that takes part in a defect.
struct Site {
  std::string caption; // such as "'token' is declared here"
  SourceFrame frame;   // the one to show the source of, with its file as the tree has it
  Trace stack;         // Its files are as the tree has them. A declaration has none.
  Stage stage = Stage::Declaration;
};

/// Returns the sites in the order in which a report shows them.
std::vector<Site> sites_of(const Record &record, SourceTree &sources);

/// Returns the frame of the first site that has a stack, or else of the declaration, or an empty
/// one.
SourceFrame blamed_among(const std::vector<Site> &sites);

/// Returns a heading, and then who waits for whom.
std::vector<std::string> sentences_on(const Hang &hang);

/// Says what was checked, what could not be, and what was suppressed.
std::vector<std::string> sentences_on_coverage(const Merged &merged);

/// Returns a phrase such as "failed with 1 error and 0 warnings".
std::string outcome_of(const Merged &merged);

} // namespace reqsan::merge
