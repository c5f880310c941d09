// DEFINE: %{check} = %t | FileCheck %s --implicit-check-not='{{died:|clobbered:|passed:}}'
// RUN: %cc -O0 %s %fake-runtime -o %t && %{check}
// RUN: %cc -O2 -g %s %fake-runtime -o %t && %{check}
// RUN: %emit-ir -O2 %s | FileCheck %s --check-prefix=IR

// AddressSanitizer may move the ledger off the stack, so there the function has landing pads.
// RUN: %cc -O2 -fsanitize=address %s %fake-runtime -o %t && %{check}
#include "Inputs/ballast.h"

struct Noisy {
  ~Noisy() { say("destroyed"); }
};

// IR-LABEL: define {{.*}} @plain() {{.*}} personality ptr @__reqsan_personality {
// IR-NOT: landingpad
// IR: ret void
extern "C" void plain() {
  int early = 0;
  int late = 0;
  PMPI_Isend(&early);
  post_on(&late);
  BALLAST
  fail();
}

// IR-LABEL: define {{.*}} @with_destructor() {{.*}} personality ptr @__reqsan_personality__gxx_
extern "C" void with_destructor() {
  BALLAST
  int older = 0;
  PMPI_Isend(&older);
  const Noisy noisy;
  fail();
}

extern "C" void with_handlers() {
  BALLAST
  int outside = 0;
  PMPI_Isend(&outside);
  try {
    int inside = 0;
    PMPI_Isend(&inside);
    fail();
  } catch (int) {
    say("caught inside");
  }
  try {
    fail();
  } catch (long) {
    say("caught by the wrong handler");
  }
}

[[gnu::always_inline]] inline void inlined() {
  BALLAST
  int moved = 0;
  PMPI_Isend(&moved);
  fail();
}

static void catch_from(void (*function)()) {
  try {
    function();
  } catch (int) {
    say("caught");
  }
}

int main() {
  // CHECK-DAG: died: variable 'early' of plain, 4 bytes, by exception
  // CHECK-DAG: died: variable 'late' of plain, 4 bytes, by exception
  // CHECK: caught
  catch_from(plain);

  // CHECK-NEXT: destroyed
  // CHECK-NEXT: died: variable 'older' of with_destructor, 4 bytes, by exception
  // CHECK-NEXT: caught
  catch_from(with_destructor);

  // CHECK-NEXT: died: variable 'inside' of with_handlers, 4 bytes, by exception
  // CHECK-NEXT: caught inside
  // CHECK-NEXT: died: variable 'outside' of with_handlers, 4 bytes, by exception
  // CHECK-NEXT: caught
  catch_from(with_handlers);

  // CHECK-NEXT: died: variable 'moved' of inlined, 4 bytes, by exception
  // CHECK-NEXT: caught in the same frame
  try {
    inlined();
  } catch (int) {
    say("caught in the same frame");
  }
}
