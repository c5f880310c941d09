// BALLAST never runs. It gives a function so many objects that both phases keep a ledger.
#pragma once

#include "probes.h"

#define FOUR_TIMES(step) step step step step
#define OFTEN(step) FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(step step)))
#define BLOCK(declaration, use)                                                                    \
  {                                                                                                \
    declaration;                                                                                   \
    use(ballast);                                                                                  \
  }
#define BALLAST                                                                                    \
  if (opaque(0) != 0) {                                                                            \
    OFTEN(BLOCK(int ballast[1], PMPI_Isend) BLOCK(int ballast[1], touch))                          \
  }
