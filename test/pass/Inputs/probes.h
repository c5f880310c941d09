// What the tests call. See print_deaths.cpp.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/// Both lend one byte until it dies. The pass knows the second, and checks its buffer early.
void lend(const void *address);
int PMPI_Isend(const void *address); // clang-tidy crashes on an MPI_Isend with one argument

/// Lets an address escape, and lends nothing.
void touch(const void *address);

void say(const char *text);

/// Its argument, which the optimiser cannot see.
int opaque(int value);

/// Throws an int.
void fail(void);

#ifdef __cplusplus
}
#endif
