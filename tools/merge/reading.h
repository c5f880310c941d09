#pragma once

#include "merge/merger.h"

#include <filesystem>

namespace reqsan::merge {

/// Gives the merger these files, and every *.jsonl below these folders, in the order of their
/// names. Throws std::runtime_error, with the file and the line, at what cannot be read.
void read_reports(const std::vector<std::string> &places, Merger &merger);

} // namespace reqsan::merge
