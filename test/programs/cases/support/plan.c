#include "plan.h"

#include <stdlib.h>
#include <string.h>

struct Step {
  const void *from;
  void *to;
  size_t bytes;
  const int *count;
  MPI_Datatype type;
  void (*callback)(void *);
};

struct Plan {
  struct Step steps[8];
  int length;
};

struct Plan *plan_create(void) { return calloc(1, sizeof(struct Plan)); }

static inline void add_copy(struct Plan *plan, const void *from, void *to, size_t bytes) {
  plan->steps[plan->length++] = (struct Step){.from = from, .to = to, .bytes = bytes};
}

void plan_copy(const void *from, void *to, size_t bytes, struct Plan *plan) {
  add_copy(plan, from, to, bytes);
}

void plan_pack(const void *from, const int *count, MPI_Datatype type, void *to, struct Plan *plan) {
  plan->steps[plan->length++] = (struct Step){.from = from, .to = to, .count = count, .type = type};
}

void plan_call(void (*callback)(void *), void *argument, struct Plan *plan) {
  plan->steps[plan->length++] = (struct Step){.to = argument, .callback = callback};
}

void plan_free_temporary(void *block) { free(block); }

void plan_run(struct Plan *plan) {
  for (const struct Step *step = plan->steps; step < plan->steps + plan->length; ++step) {
    int position = 0;
    if (step->callback)
      step->callback(step->to);
    else if (step->count)
      MPI_Pack(step->from, *step->count, step->type, step->to, 1024, &position, MPI_COMM_SELF);
    else
      memcpy(step->to, step->from, step->bytes);
  }
}

void plan_destroy(struct Plan *plan) { free(plan); }
