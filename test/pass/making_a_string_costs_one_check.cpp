// RUN: %emit-ir -O2 -fno-exceptions %s | FileCheck %s --implicit-check-not="call void @__reqsan_died"
#include <string>

void show(const std::string &text);

// CHECK: call {{.*}}_M_create
// CHECK: call void @__reqsan_died(ptr %text,
void greet() {
  const std::string text("too long for the string's own bytes");
  show(text);
}
