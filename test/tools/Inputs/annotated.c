#include <reqsan/reqsan.h>

const void *evaluated(void);

void enqueue(const volatile int *buffer, size_t size, const char *what) {
  reqsan_post(evaluated(), buffer, size, REQSAN_READS, what);
  reqsan_complete(evaluated());
}
