// What makes the records of different ranks and runs one defect.
#pragma once

#include "common/reports/suppressions.h"
#include "merge/record.h"

namespace reqsan::merge {

/// Equal for the records of one defect in one build. Keys sort causes before their consequences,
/// and then by place in the source.
std::string key_of(const Record &record);

/// Unlike the key, it stays the same when lines move or the build goes to another folder.
std::string fingerprint_of(const Record &record);

/// They too name no lines. None for a crash or a hang.
std::vector<report::Suppression> suppressions_for(const Record &record);

} // namespace reqsan::merge
