#include "platform/signals/guarded.h"

#include <csignal>
#include <utility>

#include <unistd.h>

namespace reqsan::os {
namespace {

// The compiler's own jumps, since the runtime and the other sanitizers all intercept longjmp.
constinit thread_local void **way_out = nullptr;

} // namespace

Deadline::Deadline(int signal_number, int seconds) {
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = signal_number;
  event._sigev_un._tid = gettid(); // NOLINT: glibc 2.36 has no name for it
  is_set_ = timer_create(CLOCK_MONOTONIC, &event, &timer_) == 0;
  const itimerspec once{{}, {seconds, 0}};
  if (is_set_) timer_settime(timer_, 0, &once, nullptr);
}

Deadline::~Deadline() {
  if (is_set_) timer_delete(timer_);
}

[[gnu::noinline]] bool attempt(int signal_number, int seconds, FunctionRef<void()> work) {
  void *state[5];
  void **const outer = std::exchange(way_out, state);
  volatile bool has_finished = false;
  {
    const Deadline deadline(signal_number, seconds);
    if (__builtin_setjmp(state) == 0) {
      work();
      has_finished = true;
    }
  }
  way_out = outer;
  return has_finished;
}

[[gnu::noinline]] void give_up_any_attempt() {
  if (way_out != nullptr) __builtin_longjmp(way_out, 1);
}

} // namespace reqsan::os
