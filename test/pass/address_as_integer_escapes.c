// RUN: %emit-ir -O2 %s | FileCheck %s
void takes_number(unsigned long address);

// CHECK: call void @__reqsan_died(ptr %value,
void hides_address(void) {
  int value = 0;
  takes_number((unsigned long)&value);
}
