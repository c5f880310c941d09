// The ways in which real codes post and complete operations, one for each value of the argument.
// A rank talks to itself, so MPI does next to nothing and ReqSan's own cost shows. The unit of work
// is an operation, from its post to its completion.
#define _GNU_SOURCE
#include "one_int.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
  OPERATIONS = 10400, // in a slice of any shape; those of each shape's round divide it
  NEIGHBOURS = 26,
  PENDING = 2 * NEIGHBOURS,
  FACE = 8, // doubles for each neighbour
  HALO = NEIGHBOURS * FACE,
};

static void number(double *cells, int count) {
  for (int i = 0; i < count; ++i) cells[i] = i;
}

static double *numbered(int count) {
  double *cells = allocate(count * sizeof *cells);
  number(cells, count);
  return cells;
}

// One int on the stack, with two operations pending.

static void exchange_one_int(void *checksum) {
  *(uint64_t *)checksum += exchange_ints(OPERATIONS / 2, MPI_COMM_WORLD);
}

static uint64_t one_int(void) {
  uint64_t checksum = 0;
  time_slices(exchange_one_int, &checksum, OPERATIONS);
  return checksum;
}

// A halo of 26 neighbours, with 52 operations pending.

struct Halo {
  double *outbox, *inbox;
  MPI_Request requests[PENDING];
  uint64_t checksum;
};

static void post_faces(struct Halo *halo) {
  for (ptrdiff_t i = 0; i < NEIGHBOURS; ++i)
    MPI_Irecv(halo->inbox + i * FACE, FACE, MPI_DOUBLE, 0, (int)i, MPI_COMM_WORLD,
              &halo->requests[i]);
  for (ptrdiff_t i = 0; i < NEIGHBOURS; ++i)
    MPI_Isend(halo->outbox + i * FACE, FACE, MPI_DOUBLE, 0, (int)i, MPI_COMM_WORLD,
              &halo->requests[NEIGHBOURS + i]);
}

// What is sent changes between rounds, as it does in a solver.
static void end_round(struct Halo *halo, int round) {
  halo->checksum = mix(halo->checksum, (uint64_t)halo->inbox[round % HALO]);
  halo->outbox[(round + 1) % HALO] += 1;
}

static void exchange_faces(void *state) {
  struct Halo *halo = state;
  for (int round = 0; round < OPERATIONS / PENDING; ++round) {
    post_faces(halo);
    MPI_Waitall(PENDING, halo->requests, MPI_STATUSES_IGNORE);
    end_round(halo, round);
  }
}

static uint64_t time_on_heap(void (*slice)(void *halo), int doubles) {
  struct Halo halo = {.outbox = numbered(doubles), .inbox = numbered(doubles)};
  time_slices(slice, &halo, OPERATIONS);
  free(halo.outbox);
  free(halo.inbox);
  return halo.checksum;
}

static uint64_t neighbours(void) { return time_on_heap(exchange_faces, HALO); }

// The same from mapped memory, where pools and checkpoint files keep their data.

static uint64_t mapped(void) {
  const size_t bytes = HALO * sizeof(double);
  void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) fail("mmap");
  struct Halo halo = {.outbox = pages, .inbox = numbered(HALO)};
  number(halo.outbox, HALO);
  time_slices(exchange_faces, &halo, OPERATIONS);
  munmap(pages, bytes);
  free(halo.inbox);
  return halo.checksum;
}

// The same at the edge of a grid, where every other neighbour is missing.

static void exchange_at_edge(void *state) {
  struct Halo *halo = state;
  for (int round = 0; round < OPERATIONS / PENDING; ++round) {
    for (ptrdiff_t i = 0; i < NEIGHBOURS; ++i)
      MPI_Irecv(halo->inbox + i * FACE, FACE, MPI_DOUBLE, i % 2 ? MPI_PROC_NULL : 0, (int)i,
                MPI_COMM_WORLD, &halo->requests[i]);
    for (ptrdiff_t i = 0; i < NEIGHBOURS; ++i)
      MPI_Isend(halo->outbox + i * FACE, FACE, MPI_DOUBLE, i % 2 ? MPI_PROC_NULL : 0, (int)i,
                MPI_COMM_WORLD, &halo->requests[NEIGHBOURS + i]);
    MPI_Waitall(PENDING, halo->requests, MPI_STATUSES_IGNORE);
    end_round(halo, round);
  }
}

static uint64_t edge(void) { return time_on_heap(exchange_at_edge, HALO); }

// The same with a heap block for each message.

static void exchange_blocks(void *state) {
  double **blocks = state;
  for (int round = 0; round < OPERATIONS / PENDING; ++round) {
    MPI_Request requests[PENDING];
    for (int i = 0; i < PENDING; i += 2)
      MPI_Irecv(blocks[i], FACE, MPI_DOUBLE, 0, i, MPI_COMM_WORLD, &requests[i]);
    for (int i = 1; i < PENDING; i += 2)
      MPI_Isend(blocks[i], FACE, MPI_DOUBLE, 0, i - 1, MPI_COMM_WORLD, &requests[i]);
    MPI_Waitall(PENDING, requests, MPI_STATUSES_IGNORE);
    blocks[1][0] += 1;
  }
}

static uint64_t blocks(void) {
  double *all[PENDING];
  for (int i = 0; i < PENDING; ++i) all[i] = numbered(FACE);
  time_slices(exchange_blocks, (void *)all, OPERATIONS);
  const uint64_t checksum = (uint64_t)all[0][0];
  for (int i = 0; i < PENDING; ++i) free(all[i]);
  return checksum;
}

// The same from static arrays, with the operations completed one by one.

static void take_faces_as_they_come(void *state) {
  struct Halo *halo = state;
  for (int round = 0; round < OPERATIONS / PENDING; ++round) {
    post_faces(halo);
    for (int i = 0, index = 0; i < PENDING; ++i)
      MPI_Waitany(PENDING, halo->requests, &index, MPI_STATUS_IGNORE);
    end_round(halo, round);
  }
}

static uint64_t waitany(void) {
  static double outbox[HALO], inbox[HALO];
  number(outbox, HALO);
  struct Halo halo = {.outbox = outbox, .inbox = inbox};
  time_slices(take_faces_as_they_come, &halo, OPERATIONS);
  return halo.checksum;
}

// The same with persistent requests.

static void restart_faces(void *state) {
  struct Halo *halo = state;
  for (int round = 0; round < OPERATIONS / PENDING; ++round) {
    MPI_Startall(PENDING, halo->requests);
    MPI_Waitall(PENDING, halo->requests, MPI_STATUSES_IGNORE);
    end_round(halo, round);
  }
}

static uint64_t persistent(void) {
  struct Halo halo = {.outbox = numbered(HALO), .inbox = numbered(HALO)};
  for (ptrdiff_t i = 0; i < NEIGHBOURS; ++i) {
    MPI_Recv_init(halo.inbox + i * FACE, FACE, MPI_DOUBLE, 0, (int)i, MPI_COMM_WORLD,
                  &halo.requests[i]);
    MPI_Send_init(halo.outbox + i * FACE, FACE, MPI_DOUBLE, 0, (int)i, MPI_COMM_WORLD,
                  &halo.requests[NEIGHBOURS + i]);
  }
  time_slices(restart_faces, &halo, OPERATIONS);
  for (int i = 0; i < PENDING; ++i) MPI_Request_free(&halo.requests[i]);
  free(halo.outbox);
  free(halo.inbox);
  return halo.checksum;
}

// The same with other addresses and counts in every round, as when particles migrate. The messages
// are packed one behind the other, and have 8 doubles on average.

enum { MOST_PARTICLES = 2 * FACE - 1, SHIFTS = 1021 };

static void exchange_particles(void *state) {
  struct Halo *halo = state;
  for (int round = 0; round < OPERATIONS / PENDING; ++round) {
    int counts[NEIGHBOURS];
    const int shift = round * 37 % SHIFTS;
    double *inbox = halo->inbox + shift;
    const double *outbox = halo->outbox + (SHIFTS - shift);
    for (int i = 0; i < NEIGHBOURS; inbox += counts[i++]) {
      counts[i] = 1 + (7 * round + 4 * i) % MOST_PARTICLES;
      MPI_Irecv(inbox, counts[i], MPI_DOUBLE, 0, i, MPI_COMM_WORLD, &halo->requests[i]);
    }
    for (int i = 0; i < NEIGHBOURS; outbox += counts[i++])
      MPI_Isend(outbox, counts[i], MPI_DOUBLE, 0, i, MPI_COMM_WORLD,
                &halo->requests[NEIGHBOURS + i]);
    MPI_Waitall(PENDING, halo->requests, MPI_STATUSES_IGNORE);
    end_round(halo, round);
  }
}

static uint64_t moving(void) {
  return time_on_heap(exchange_particles, SHIFTS + NEIGHBOURS * MOST_PARTICLES);
}

// Two ghost columns on either side of a matrix, with eight interleaved operations pending.

enum { SIDE = 64, GHOSTS = 2, PITCH = SIDE + 2 * GHOSTS, COLUMNS = 2 * GHOSTS };

struct Matrix {
  double *cells;
  MPI_Datatype column;
  uint64_t checksum;
};

static void exchange_columns(void *state) {
  static const int kGhosts[COLUMNS] = {0, 1, SIDE + 2, SIDE + 3};
  static const int kEdges[COLUMNS] = {SIDE, SIDE + 1, 2, 3};
  struct Matrix *matrix = state;
  double *cells = matrix->cells;
  for (int round = 0; round < OPERATIONS / (2 * COLUMNS); ++round) {
    MPI_Request requests[2 * COLUMNS];
    for (int i = 0; i < COLUMNS; ++i)
      MPI_Irecv(cells + kGhosts[i], 1, matrix->column, 0, i, MPI_COMM_WORLD, &requests[i]);
    for (int i = 0; i < COLUMNS; ++i)
      MPI_Isend(cells + kEdges[i], 1, matrix->column, 0, i, MPI_COMM_WORLD, &requests[COLUMNS + i]);
    MPI_Waitall(2 * COLUMNS, requests, MPI_STATUSES_IGNORE);
    double *row = cells + (ptrdiff_t)(round % SIDE) * PITCH;
    matrix->checksum = mix(matrix->checksum, (uint64_t)row[0]);
    row[SIDE] += 1;
  }
}

static uint64_t columns(void) {
  struct Matrix matrix = {.cells = numbered(SIDE * PITCH)};
  MPI_Type_vector(SIDE, 1, PITCH, MPI_DOUBLE, &matrix.column);
  MPI_Type_commit(&matrix.column);
  time_slices(exchange_columns, &matrix, OPERATIONS);
  MPI_Type_free(&matrix.column);
  free(matrix.cells);
  return matrix.checksum;
}

// Two dot products on the stack, as in a pipelined solver.

static void reduce_pairs(void *state) {
  uint64_t *checksum = state;
  for (int i = 0; i < OPERATIONS; ++i) {
    const double own[2] = {i, 1};
    double sums[2];
    MPI_Request request;
    MPI_Iallreduce(own, sums, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    *checksum = mix(*checksum, (uint64_t)(sums[0] + sums[1]));
  }
}

static uint64_t iallreduce(void) {
  uint64_t checksum = 0;
  time_slices(reduce_pairs, &checksum, OPERATIONS);
  return checksum;
}

// A collective that has no code of its own in the runtime, and whose buffer depends on the
// communicator.

static void gather_faces(void *state) {
  struct Halo *halo = state;
  for (int i = 0; i < OPERATIONS; ++i) {
    MPI_Iallgather(halo->outbox, FACE, MPI_DOUBLE, halo->inbox, FACE, MPI_DOUBLE, MPI_COMM_WORLD,
                   halo->requests);
    MPI_Wait(halo->requests, MPI_STATUS_IGNORE);
  }
  end_round(halo, 1);
}

static uint64_t iallgather(void) { return time_on_heap(gather_faces, HALO); }

// A put from the heap for each neighbour, and then a flush.

struct Exposure {
  double *outbox;
  MPI_Win window;
};

static void put_faces(void *state) {
  const struct Exposure *exposure = state;
  for (int round = 0; round < OPERATIONS / NEIGHBOURS; ++round) {
    for (MPI_Aint at = 0; at < HALO; at += FACE)
      MPI_Put(exposure->outbox + at, FACE, MPI_DOUBLE, 0, at, FACE, MPI_DOUBLE, exposure->window);
    MPI_Win_flush(0, exposure->window);
    exposure->outbox[round % HALO] += 1;
  }
}

static uint64_t puts_and_flush(void) {
  struct Exposure exposure = {.outbox = numbered(HALO)};
  double *inbox = NULL;
  MPI_Win_allocate(HALO * sizeof *inbox, sizeof *inbox, MPI_INFO_NULL, MPI_COMM_WORLD,
                   (void *)&inbox, &exposure.window);
  MPI_Win_lock_all(0, exposure.window);
  time_slices(put_faces, &exposure, OPERATIONS);
  MPI_Win_sync(exposure.window);
  const uint64_t checksum = (uint64_t)inbox[HALO - 1];
  MPI_Win_unlock_all(exposure.window);
  MPI_Win_free(&exposure.window);
  free(exposure.outbox);
  return checksum;
}

// MPI_Send from the stack and MPI_Recv into it. On one rank a blocking call needs a partner that
// does not block, so those are half of the operations.

static void send_and_receive(void *state) {
  struct Halo *halo = state;
  for (int round = 0; round < OPERATIONS / 4; ++round) {
    double face[FACE];
    MPI_Isend(halo->outbox, FACE, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, halo->requests);
    MPI_Recv(face, FACE, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(halo->requests, MPI_STATUS_IGNORE);
    MPI_Irecv(halo->inbox, FACE, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, halo->requests);
    MPI_Send(face, FACE, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
    MPI_Wait(halo->requests, MPI_STATUS_IGNORE);
    end_round(halo, round % FACE);
  }
}

static uint64_t blocking(void) { return time_on_heap(send_and_receive, HALO); }

// One int from each thread of a team, on a communicator of its own. The main thread is a member,
// and the others live as long as the team, as they do in OpenMP.

enum { MOST_THREADS = 4 };

struct Member {
  struct Team *team;
  pthread_t thread;
  MPI_Comm comm;
  uint64_t checksum;
};

struct Team {
  int size;
  bool is_dismissed;
  pthread_barrier_t barrier;
  struct Member members[MOST_THREADS];
};

// Returns false once the team is dismissed.
static bool take_part(struct Member *member) {
  struct Team *team = member->team;
  pthread_barrier_wait(&team->barrier);
  if (team->is_dismissed) return false;
  member->checksum += exchange_ints(OPERATIONS / 2 / team->size, member->comm);
  pthread_barrier_wait(&team->barrier);
  return true;
}

static void *follow(void *member) {
  while (take_part(member)) continue;
  return NULL;
}

static void lead(void *member) { take_part(member); }

static uint64_t time_team(int size) {
  struct Team team = {.size = size};
  pthread_barrier_init(&team.barrier, NULL, size);
  for (int i = 0; i < size; ++i) {
    struct Member *member = &team.members[i];
    member->team = &team;
    MPI_Comm_dup(MPI_COMM_WORLD, &member->comm);
    if (i > 0 && pthread_create(&member->thread, NULL, follow, member) != 0) fail("pthread_create");
  }
  time_slices(lead, team.members, OPERATIONS);
  team.is_dismissed = true;
  lead(team.members);
  uint64_t checksum = 0;
  for (int i = 0; i < size; ++i) {
    if (i > 0) pthread_join(team.members[i].thread, NULL);
    checksum = mix(checksum, team.members[i].checksum);
    MPI_Comm_free(&team.members[i].comm);
  }
  pthread_barrier_destroy(&team.barrier);
  return checksum;
}

static uint64_t one_thread(void) { return time_team(1); }

static uint64_t four_threads(void) { return time_team(MOST_THREADS); }

int main(int argc, char **argv) {
  static const struct Pattern kShapes[] = {
      {.name = "one-int", .run = one_int},
      {.name = "neighbours", .run = neighbours},
      {.name = "moving", .run = moving},
      {.name = "waitany", .run = waitany},
      {.name = "columns", .run = columns},
      {.name = "persistent", .run = persistent},
      {.name = "iallreduce", .run = iallreduce},
      {.name = "puts", .run = puts_and_flush},
      {.name = "threads-1", .run = one_thread, .has_threads = true},
      {.name = "threads-4", .run = four_threads, .has_threads = true},
      {.name = "blocking", .run = blocking},
      {.name = "mapped", .run = mapped},
      {.name = "edge", .run = edge},
      {.name = "blocks", .run = blocks},
      {.name = "iallgather", .run = iallgather},
  };
  run_pattern(argc, argv, kShapes, sizeof kShapes / sizeof *kShapes);
  return 0;
}
