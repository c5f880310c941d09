// The check of a gather stays in its loop, which therefore cannot be vectorised.
// RUN: %emit-ir %accesses -O2 -fopenmp-simd -Werror %s | FileCheck %s

// CHECK: call void @__reqsan_access(
void gather(float *to, const float *from, const int *indices, int count) {
#pragma omp simd
  for (int i = 0; i < count; ++i) to[i] = from[indices[i]];
}
