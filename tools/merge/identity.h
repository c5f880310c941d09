// What makes the records of different ranks and runs one defect.
#pragma once

#include "merge/record.h"
#include "report/suppressions.h"

namespace reqsan::merge {

/// Equal for the records of one defect in one build. Keys sort causes before their consequences,
/// and then by place in the source.
std::string key_of(const Record &record);

/// Unlike the key, it stays the same when lines move or the build goes to another folder.
std::string fingerprint_of(const Record &record);

/// It too names no lines.
std::optional<report::Suppression> suppression_for(const Record &record);

} // namespace reqsan::merge
