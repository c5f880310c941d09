// These functions decide which records of different ranks and runs are one defect.
#pragma once

#include "common/reports/suppressions.h"
#include "merge/record.h"

namespace reqsan::merge {

/// The key is equal for the records of one defect in one build. Keys sort causes before their
/// consequences, and then by place in the source.
std::string key_of(const Record &record);

/// Unlike the key, the fingerprint stays the same when lines move or the build goes to another
/// folder.
std::string fingerprint_of(const Record &record);

/// Returns suppressions that name no lines. A crash or a hang gets none.
std::vector<report::Suppression> suppressions_for(const Record &record);

} // namespace reqsan::merge
