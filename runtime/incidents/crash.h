#pragma once

namespace reqsan::incidents {

void watch_for_crashes();

/// This thread is about to abort, for a reason that has been raised as a finding.
void expect_abort();

} // namespace reqsan::incidents
