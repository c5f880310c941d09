#include <reqsan/reqsan.h>
#include <stdlib.h>

void grow(size_t size) {
  char *block = malloc(8);
  reqsan_post(NULL, block, 8, REQSAN_WRITES, "read");
  char *volatile grown = realloc(block, size);
  reqsan_complete(NULL);
  free(grown != NULL ? grown : block);
}
