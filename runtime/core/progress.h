// The steps of an operation's life. Only its owner takes them, and holds no lock of core/.
#pragma once

#include "core/operation.h"

namespace reqsan::core {

/// Makes the operation pending, with its buffers Held or InFlight.
void post(Operation &operation, BufferState state);

/// Watches the buffers of a persistent operation that has not been started.
void prepare(Operation &operation);

/// Before a persistent operation is started again at `start`: reports a buffer that has died.
void judge_start(Operation &operation, const Stack *start);

/// False if it was not pending. A persistent operation's buffers go back to being Idle.
bool complete(Operation &operation);

/// Ends it, and stops watching its buffers. Then it may be destroyed.
void retire(Operation &operation);

} // namespace reqsan::core
