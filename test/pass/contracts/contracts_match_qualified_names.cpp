// RUN: %rules-in %s > %t.contracts
// RUN: %emit-ir %contracts=%t.contracts %s \
// RUN:   | FileCheck %s --implicit-check-not='call void @__reqsan'

// RULE: post ns::Queue::push reads=1 bytes=2 token=0
// RULE: complete ns::Queue::operator<< token=1
// RULE: release ns::drop pointer=0
// RULE: complete _Z6finishPi token=0
// CHECK: c"ns::Queue::push\00"
// CHECK-DAG: call void @__reqsan_post_by_contract(ptr %this, ptr %items,
// CHECK-DAG: call void @__reqsan_post_by_contract(ptr %this, ptr %items,
// CHECK-DAG: call void @__reqsan_post_by_contract(ptr %this, ptr %text,
// CHECK-DAG: call void @__reqsan_complete(ptr %shifted)
// CHECK-DAG: call void @__reqsan_release(ptr %hidden)
// CHECK-DAG: call void @__reqsan_complete(ptr %by_symbol)
namespace ns {
template <typename Tag> struct Queue {
  template <typename Item> void push(const Item *items, int size) {}
  void push(const char *text, long size) {}
  void operator<<(void *shifted) {}
};
namespace {
[[gnu::abi_tag("v2")]] void drop(void *hidden) {}
} // namespace
} // namespace ns

void drop(void *elsewhere) {}
void finish(int *by_symbol) {}
void finish(long *overload) {}

void user(ns::Queue<ns::Queue<void (*)(int)>> &queue, int *ints, long *longs) {
  queue.push(ints, 1);
  queue.push(longs, 1);
  queue.push("text", 1L);
  queue << ints;
  ns::drop(ints);
}
