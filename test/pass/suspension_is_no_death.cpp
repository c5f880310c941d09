// RUN: %cc -std=c++20 -O0 %s %fake-runtime -o %t && %t | FileCheck %s
// RUN: %cc -std=c++20 -O2 -g %s %fake-runtime -o %t && %t | FileCheck %s
#include "Inputs/probes.h"

#include <coroutine>

namespace {

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

Task await_message() {
  int incoming = 0;
  PMPI_Isend(&incoming);
  co_await std::suspend_always{};
  say("resumed");
}

} // namespace

// CHECK-NOT: died
// CHECK: suspended
// CHECK-NEXT: resumed
// CHECK-NEXT: variable 'incoming' of await_message
int main() {
  const Task task = await_message();
  say("suspended");
  task.handle.resume();
}
