// RUN: %emit-ir -std=c++20 -O0 %s | FileCheck %s --implicit-check-not='.guarded = '
// RUN: %emit-ir -std=c++20 -O0 -fsanitize=address %s | FileCheck %s --check-prefix=OTHER
// RUN: %emit-ir -std=c++20 -O0 -fsanitize=memory %s | FileCheck %s --check-prefix=OTHER
// OTHER-NOT: __reqsan_guard_changed
// OTHER: store {{.*}} @__reqsan_passed_objects, align 8, !nosanitize
// OTHER-NOT: __reqsan_guard_changed
#include "../Inputs/probes.h"

#include <coroutine>

struct Large {
  char bytes[40];
};

// CHECK: %buffer.guarded = alloca [68 x i8], align 16
void only_buffers() {
  int buffer = 0;
  int other = 0;
  touch(&other);
  PMPI_Send(&buffer);
}

int next(Large);

// CHECK: musttail call
// CHECK-NEXT: ret
int hands_its_argument_on(Large argument) {
  PMPI_Send(&argument);
  [[clang::musttail]] return next(argument);
}

int global[4];

// CHECK: musttail call i32 @PMPI_Send
// CHECK-NEXT: ret
int ends_in_mpi(const void * /*unused*/) { [[clang::musttail]] return PMPI_Send(global); }

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

Task coroutine() {
  int in_frame = 0;
  co_await std::suspend_always{};
  PMPI_Send(&in_frame);
}
