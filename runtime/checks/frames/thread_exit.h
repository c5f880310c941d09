#pragma once

namespace reqsan::frames {

/// Judges the death of the calling thread's whole stack, as the thread is about to end.
void judge_end_of_thread();

} // namespace reqsan::frames
