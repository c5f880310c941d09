// The steps of an operation's life. Only its owner takes them, and holds no lock of core/.
#pragma once

#include "core/operation.h"

namespace reqsan::core {

/// Where the program is, taken only if there is something to report.
class LazyStack {
public:
  LazyStack() = default;
  LazyStack(const Stack *(*capture)(const void *), const void *context)
      : capture_(capture), context_(context) {}

  [[nodiscard]] bool is_known() const { return capture_ != nullptr; }
  [[nodiscard]] const Stack *get() const { return capture_(context_); }

private:
  const Stack *(*capture_)(const void *) = nullptr;
  const void *context_ = nullptr;
};

/// Before the library sees an operation, or a blocking call's buffers. It has its origin.
/// `state` is what its buffers are about to be.
void judge_post(Operation &operation, BufferState state);

/// Then, for one that will be InFlight after the call has returned.
void take_checksums(Operation &operation);

/// One Held buffer of a pending operation goes in flight, or one in flight becomes Held.
void send_off(Buffer &buffer);
void hand_back(Buffer &buffer);

/// Before a call that ends the operation and also lets other ranks write to its buffers, as a fence
/// does to a put from a window. A buffer that is unchanged now is not compared again.
void settle_checksums(Operation &operation);

/// After the library has used the buffers, and while their objects live.
void judge_completion(Operation &operation, LazyStack stack);

/// Makes the operation pending, with its buffers Held or InFlight.
void post(Operation &operation, BufferState state);

/// The same, for a layer that counts its posts itself.
void make_pending(Operation &operation, BufferState state);

/// Watches the buffers of a persistent operation that has not been started.
void prepare(Operation &operation);

/// Before a persistent operation is started again at `start`: reports a buffer that has died.
void judge_start(Operation &operation, const Stack *start);

/// False if it was not pending. A persistent operation's buffers go back to being Idle. Without
/// a stack, the program has not asked for the completion, and it is not judged.
bool complete(Operation &operation, LazyStack stack = {});

/// Ends it, and stops watching its buffers. Then it may be destroyed.
void retire(Operation &operation, LazyStack stack = {});

} // namespace reqsan::core
