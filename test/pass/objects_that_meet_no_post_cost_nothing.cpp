// RUN: %emit-ir -O2 %s | FileCheck %s
#include "Inputs/probes.h"

#include <atomic>
#include <string>

extern "C" {

const void *published;
std::atomic<bool> ready;

[[gnu::noinline]] static void publish(const void *address) { published = address; }
[[gnu::noinline]] static void post_published() { post_on(published); }
[[gnu::noinline]] static void relay() { post_published(); }
[[gnu::weak]] void replaceable() {}

// CHECK-LABEL: @string(
// CHECK-NOT: @__reqsan_died
std::size_t string(const char *text) {
  touch(text);
  std::string copy = text;
  copy += text;
  publish(&copy);
  return copy.find('a');
}

// CHECK-LABEL: @post_between_lives(
// CHECK-NOT: @__reqsan_died
void post_between_lives(int count) {
  for (int i = 0; i < count; ++i) {
    relay();
    int local = 0;
    publish(&local);
  }
}

// CHECK-LABEL: @post_in_callee(
// CHECK: @__reqsan_died(ptr %local
void post_in_callee(bool posts) {
  int local = 0;
  publish(&local);
  if (posts) relay();
}

// CHECK-LABEL: @post_on_another_thread(
// CHECK: @__reqsan_died(ptr %local
void post_on_another_thread() {
  int local = 0;
  publish(&local);
  ready = true;
}

// CHECK-LABEL: @post_in_replacement(
// CHECK: @__reqsan_died(ptr %local
void post_in_replacement() {
  int local = 0;
  publish(&local);
  replaceable();
}

// CHECK-LABEL: @post_behind_pointer(
// CHECK: @__reqsan_died(ptr %local
void post_behind_pointer(void (*work)()) {
  int local = 0;
  publish(&local);
  work();
}
}
