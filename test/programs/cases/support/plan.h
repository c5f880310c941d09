#pragma once
#include <mpi.h>
#include <stddef.h>

// A scheduler in the manner of an MPI library's: a plan records copies, reductions and callbacks,
// and performs them later. It has no annotations, only plan.contracts.
struct Plan;
struct Plan *plan_create(void);
void plan_copy(const void *from, void *to, size_t bytes, struct Plan *plan);
void plan_pack(const void *from, const int *count, MPI_Datatype type, void *to, struct Plan *plan);
void plan_call(void (*callback)(void *), void *argument, struct Plan *plan);
void plan_free_temporary(void *block);
void plan_run(struct Plan *plan);
void plan_destroy(struct Plan *plan);
