// For programs that are linked with access_map.c, which stands in for the runtime.
#pragma once

enum { ARENA_BYTES = 64 };

extern _Alignas(64) char arena[ARENA_BYTES];

/// Prints the title and each byte of the arena: w if it was checked for a write since the last
/// call, else r if for a read, else a dot. Trailing dots are left out, and a bar ends the line.
void show(const char *title);

/// Returns its argument, unknown to the optimiser.
int hidden(int value);
