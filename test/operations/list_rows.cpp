// Prints each row of the table of calls: its name, and "posts" or "other".
#include "mpi/header.h"

#include "common/calls/call_table.h"

#include <cstdio>

int main() {
  using namespace reqsan::mpi;
  for (const CallSpec *row : {
#define REQSAN_CALL(name, ...) &table::name,
#define REQSAN_EXTENSION REQSAN_CALL
#include "common/calls/calls.def"
       })
    std::printf("%s %s\n", row->name, row->posts() ? "posts" : "other");
}
