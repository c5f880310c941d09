// RUN: %rules-in %s > %t.contracts
// RUN: %emit-ir %contracts=%t.contracts -g %s | FileCheck %s
// RUN: %emit-ir %contracts=%t.contracts -gline-tables-only %s | FileCheck %s
// RUN: %emit-ir %contracts=%t.contracts -fdiscard-value-names %s | FileCheck %s

struct Empty {};
struct Pair {
  void *first, *second;
};
struct Triple {
  int values[3];
};
struct Large {
  long values[4];
};

// RULE: complete lowered token=5
// CHECK: define {{.*}}lowered{{.*}}, ptr noundef [[LAST:%[a-z0-9]+]])
// CHECK: @__reqsan_complete(ptr [[LAST]])
Large lowered(Pair, Triple, Large, __int128, void *other, void *token) { return {}; }

// RULE: complete after_member_pointer token=1
// CHECK: define {{.*}}after_member_pointer{{.*}}, ptr noundef [[TOKEN:%[a-z0-9]+]], ptr
// CHECK: @__reqsan_complete(ptr [[TOKEN]])
Pair after_member_pointer(void (Empty::*)(), void *token, void *other) { return {}; }

// RULE: complete after_empty token=1
// CHECK: define {{.*}}after_empty{{.*}}(ptr noundef [[TOKEN:%[a-z0-9]+]], ptr
// CHECK: @__reqsan_complete(ptr [[TOKEN]])
int after_empty(Empty, void *token, void *other) { return 0; }

struct Queue : virtual Pair {
  Queue(void *other, void *token);
  Large finish(Empty);
};

// RULE: complete Queue::Queue token=2
// The base constructor has a hidden parameter after `this`.
// CHECK: define {{.*}}QueueC2{{.*}}, ptr noundef [[LAST:%[a-z0-9]+]])
// CHECK: @__reqsan_complete(ptr [[LAST]])
Queue::Queue(void *other, void *token) {}

// RULE: complete Queue::finish token=0
// CHECK: define {{.*}}finish{{.*}}sret{{.*}} [[THIS:%[a-z0-9]+]])
// CHECK: @__reqsan_complete(ptr [[THIS]])
Large Queue::finish(Empty) { return {}; }
