// RUN: %cc -O0 %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=passed:
// RUN: %cc -O2 -g %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=passed:
#include "Inputs/probes.h"

namespace {

void throwing_wrapper(const void *buffer) {
  if (opaque(1) != 0) fail();
  PMPI_Send(buffer);
}

struct Observer {
  ~Observer() { show_passed(nullptr); }
};

void without_pad() {
  char buffer[4];
  buffer[opaque(4)] = 0;
  throwing_wrapper(buffer);
}

void without_markers(long parameter) { throwing_wrapper(&parameter); }

void with_destructor() {
  int buffer = 0;
  const Observer observer;
  throwing_wrapper(&buffer);
}

void with_other_handler() {
  int buffer = 0;
  try {
    throwing_wrapper(&buffer);
  } catch (const char *) {
  }
}

void run(void (*function)()) {
  try {
    function();
  } catch (int) {
    show_passed(nullptr);
  }
}

} // namespace

int main() {
  // CHECK: clobbered: 'buffer', 4 bytes, after
  // CHECK-NEXT: count: 0
  run(without_pad);
  // CHECK-NEXT: count: 0
  run([] { without_markers(0); });
  // CHECK-NEXT: count: 0
  // CHECK-NEXT: count: 0
  run(with_destructor);
  // CHECK-NEXT: count: 0
  run(with_other_handler);
}
