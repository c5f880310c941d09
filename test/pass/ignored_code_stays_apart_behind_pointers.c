// RUN: echo 'fun:ignored_*' > %t.list
// RUN: env REQSAN_IGNORELIST=%t.list %emit-ir -O2 %s | FileCheck %s
// RUN: printf '#!special-case-list-v1\r\nfun:ignored_(driver|callback)\r\n' > %t.list
// RUN: env REQSAN_IGNORELIST=%t.list %emit-ir -O2 %s | FileCheck %s

void post_on(int *buffer);

static void checked_callback(void) {
  int seen = 0;
  post_on(&seen);
}

static void ignored_callback(void) {
  int unseen = 0;
  post_on(&unseen);
}

static void ignored_driver(void (*callback)(void)) { callback(); }
static void checked_driver(void (*callback)(void)) { callback(); }

// CHECK-LABEL: define {{.*}}@start(
// CHECK-NOT: @__reqsan_died
// CHECK-LABEL: define {{.*}}@checked_callback(
// CHECK: @__reqsan_died(ptr {{.*}}%seen
// CHECK-NOT: @__reqsan_died(ptr {{.*}}%unseen
void start(void) {
  ignored_driver(checked_callback);
  checked_driver(ignored_callback);
}
