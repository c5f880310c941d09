// The operations that a library declares itself, by annotation or by contract. The steps of a
// schedule share buffers in order, so these get the lifetime checks alone. Any thread may call
// these functions, but no signal handler.
#pragma once

#include "core/operation.h"
#include "core/tally.h"

namespace reqsan::annotations {

/// The places of a Posting's arguments.
enum Position : std::uint8_t { kAddress, kSize, kDatatype, kArgumentCount };

void post(core::Word token, const core::Posting &posting, core::BufferUse use);

void complete(core::Word token);
void complete_all();

/// Ends the operations that have been posted so far on the object that holds this byte.
void release(Address byte);

/// Posts are numbered, so that an operation can be told to be older or newer than an event.
using Serial = std::uint64_t;
inline Serial latest_post() { return core::tally.annotated.load(std::memory_order_relaxed); }

namespace detail {
void leave_steps_to(const core::Operation &outer, Serial serial);
} // namespace detail

/// Ends the operations on the buffers of `outer` that were posted after `serial`. They are steps of
/// `outer`, which is watched itself, and knows better when the program has its buffers back.
inline void leave_steps_to(const core::Operation &outer, Serial serial) {
  if (serial != latest_post()) [[unlikely]]
    detail::leave_steps_to(outer, serial);
}

} // namespace reqsan::annotations
