// RUN: %rules-in %s > %t.contracts
// RUN: %expect-exit 1 %emit-ir %contracts=%t.contracts %s 2>&1 >/dev/null \
// RUN:   | FileCheck %s --check-prefixes=CHECK,PLAIN --implicit-check-not=error:
// RUN: %expect-exit 1 %emit-ir %contracts=%t.contracts -g %s 2>&1 >/dev/null \
// RUN:   | FileCheck %s --check-prefixes=CHECK,DEBUG --implicit-check-not=error:

struct Handle {
  void *pointer;
};

// RULE: complete send token=5
// CHECK: error: {{.*}}.contracts:1: the rule does not fit 'send': token=5 is past the last
// RULE: release send pointer=1
// CHECK: error: {{.*}}:2: {{.*}} needs a pointer, but 'count' is an integer of 32 bits
// RULE: post send reads=0 bytes=0 token=0
// CHECK: error: {{.*}}:3: {{.*}} bytes=0 needs an integer, but 'buffer' is a pointer
// RULE: post send reads=0 count=1 type=2 token=0
// CHECK: error: {{.*}}:4: {{.*}} type=2 needs an MPI_Datatype
// RULE: complete send token=*1
// CHECK: error: {{.*}}:5: {{.*}} token=*1 needs a pointer to read through
// RULE: complete send token=3
// CHECK: error: {{.*}}:6: {{.*}} 'weight' is a floating-point number
// RULE: complete send token=4
// CHECK: error: {{.*}}:7: {{.*}} 'handle' is neither a plain pointer nor a plain integer
// RULE: post send reads=0 bytes=*0 token=0
// DEBUG: error: {{.*}}:8: {{.*}} bytes=*0 needs an integer, but 'buffer' points to
void send(double *buffer, int count, long tag, double weight, struct Handle handle, ...) {}

struct Empty {};

// RULE: complete tagged token=1
// PLAIN: error: {{.*}}:9: {{.*}} token=1 cannot be found{{.*}}compile with -g
void tagged(struct Empty tag, void *token, void *other) {}

// RULE: complete forward token=*0
// PLAIN: error: {{.*}}:10: {{.*}} token=*0 needs the token's type{{.*}}compile with -g
void forward(int *handle) {}

// A bad file is an error even where there is no function at all.
// RUN: echo 'finish send' > %t.bad
// RUN: %expect-exit 1 %emit-ir %contracts=%t.bad -x c /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BAD
// BAD: error: {{.*}}.bad:1: unknown verb 'finish'
