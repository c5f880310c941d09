// Keeps this rank's RankStatusPage, which 'reqsan ps' and 'reqsan stacks' read.
#pragma once

namespace reqsan::incidents {

/// Creates the status page, or brings the rank in it up to date.
void publish_status_page();

/// Tells whether one of this process's ancestors has a status page. It allocates, so a signal
/// handler calls it only inside run_guarded().
bool descends_from_rank();

} // namespace reqsan::incidents
