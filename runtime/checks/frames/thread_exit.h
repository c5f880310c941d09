#pragma once

namespace reqsan::frames {

/// The calling thread is about to end, and its whole stack dies with it.
void judge_end_of_thread();

} // namespace reqsan::frames
