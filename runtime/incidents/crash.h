#pragma once

namespace reqsan::incidents {

void watch_for_crashes();

} // namespace reqsan::incidents
