void store(int *cell) { *cell = 1; }
