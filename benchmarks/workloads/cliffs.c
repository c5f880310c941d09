// Programs in which a careless checker meets every pending operation at every call. The first
// argument names the pattern, and the second says how many operations are pending at once. The unit
// of work is the whole pattern. Each rank talks to itself.
#include "one_int.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS = 4, PAYLOAD = 4 };

struct Crowd {
  int size, rank;
  int *cells; // ROWS for each operation
  MPI_Request *requests;
  uint64_t checksum;
};

static uint64_t time_crowd(void (*pattern)(void *crowd)) {
  const int size = (int)workload_size();
  struct Crowd crowd = {.size = size,
                        .cells = allocate(sizeof(int[ROWS]) * size),
                        .requests = allocate(sizeof(MPI_Request) * size)};
  MPI_Comm_rank(MPI_COMM_WORLD, &crowd.rank);
  for (int i = 0; i < ROWS * size; ++i) crowd.cells[i] = i;
  time_slices(pattern, &crowd, 1);
  free(crowd.requests);
  free(crowd.cells);
  return crowd.checksum + exchange_ints(1, MPI_COMM_SELF); // shows that ReqSan was active
}

static void receive_all(struct Crowd *crowd, int count) {
  for (int i = 0; i < crowd->size; ++i) {
    int message[1 + PAYLOAD];
    MPI_Recv(message, count, MPI_INT, crowd->rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    crowd->checksum = mix(crowd->checksum, message[count - 1]);
  }
}

// Every column of a matrix is received at once, so each footprint spans all the others.
static void receive_columns(void *state) {
  struct Crowd *crowd = state;
  MPI_Datatype column;
  MPI_Type_vector(ROWS, 1, crowd->size, MPI_INT, &column);
  MPI_Type_commit(&column);
  for (int i = 0; i < crowd->size; ++i)
    MPI_Irecv(&crowd->cells[i], 1, column, crowd->rank, 0, MPI_COMM_WORLD, &crowd->requests[i]);
  for (int i = 0; i < crowd->size; ++i) {
    const int values[ROWS] = {i + 1};
    MPI_Send(values, ROWS, MPI_INT, crowd->rank, 0, MPI_COMM_WORLD);
  }
  MPI_Waitall(crowd->size, crowd->requests, MPI_STATUSES_IGNORE);
  MPI_Type_free(&column);
  crowd->checksum = mix(crowd->checksum, crowd->cells[crowd->size - 1]);
}

static void send_joined(const int *header, const int *payload, int rank, MPI_Request *request) {
  const int lengths[2] = {1, PAYLOAD};
  MPI_Aint addresses[2];
  MPI_Get_address(header, &addresses[0]);
  MPI_Get_address(payload, &addresses[1]);
  MPI_Datatype joined;
  MPI_Type_create_hindexed(2, lengths, addresses, MPI_INT, &joined);
  MPI_Type_commit(&joined);
  MPI_Issend(MPI_BOTTOM, 1, joined, rank, 0, MPI_COMM_WORLD, request);
  MPI_Type_free(&joined);
}

// Each send joins a header in one array to a payload in a block of its own. The blocks that are
// freed meanwhile lie between the two.
static void free_between_sends(void *state) {
  struct Crowd *crowd = state;
  struct Blocks {
    int *scratch, *payload;
  } *blocks = allocate(sizeof *blocks * crowd->size);
  for (int i = 0; i < crowd->size; ++i) {
    blocks[i].scratch = allocate(sizeof(int[PAYLOAD]));
    blocks[i].payload = memset(allocate(sizeof(int[PAYLOAD])), i, sizeof(int[PAYLOAD]));
    send_joined(&crowd->cells[i], blocks[i].payload, crowd->rank, &crowd->requests[i]);
  }
  for (int i = 0; i < crowd->size; ++i) free(blocks[i].scratch);
  receive_all(crowd, 1 + PAYLOAD);
  MPI_Waitall(crowd->size, crowd->requests, MPI_STATUSES_IGNORE);
  for (int i = 0; i < crowd->size; ++i) free(blocks[i].payload);
  free(blocks);
}

// Each send has a datatype of its own, and both are freed before the message is received. This
// needs two ranks: on a communicator of one, MPICH 4.0 loses such sends.
static void forget_sends(void *state) {
  struct Crowd *crowd = state;
  for (ptrdiff_t i = 0; i < crowd->size; ++i) {
    MPI_Datatype ends;
    MPI_Type_vector(2, 1, ROWS - 1, MPI_INT, &ends);
    MPI_Type_commit(&ends);
    MPI_Issend(&crowd->cells[ROWS * i], 1, ends, crowd->rank, 0, MPI_COMM_WORLD, crowd->requests);
    MPI_Request_free(crowd->requests);
    MPI_Type_free(&ends);
  }
  receive_all(crowd, 2);
}

// All sends go through the attached buffer before the first is received. This needs two ranks: on a
// communicator of one, MPICH 4.0 itself takes quadratic time.
static void buffer_sends(void *state) {
  struct Crowd *crowd = state;
  int bytes = crowd->size * (int)(sizeof(int[ROWS]) + MPI_BSEND_OVERHEAD);
  void *buffer = allocate(bytes);
  MPI_Buffer_attach(buffer, bytes);
  for (ptrdiff_t i = 0; i < crowd->size; ++i)
    MPI_Bsend(&crowd->cells[ROWS * i], ROWS, MPI_INT, crowd->rank, 0, MPI_COMM_WORLD);
  receive_all(crowd, ROWS);
  MPI_Buffer_detach((void *)&buffer, &bytes);
  free(buffer);
}

// Each cell is attached to a dynamic window, and the last is detached first.
static void attach_cells(void *state) {
  struct Crowd *crowd = state;
  MPI_Win window;
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  for (int i = 0; i < crowd->size; ++i) MPI_Win_attach(window, &crowd->cells[i], sizeof(int));
  for (int i = crowd->size - 1; i >= 0; --i) MPI_Win_detach(window, &crowd->cells[i]);
  MPI_Win_free(&window);
}

// This is a defect. It does no harm, since no message has that tag.
__attribute__((noinline)) static void abandon_receive(MPI_Request *request) {
  int inbox[ROWS];
  MPI_Irecv(inbox, ROWS, MPI_INT, 0, 1, MPI_COMM_SELF, request);
}

static void cancel(MPI_Request *request) {
  MPI_Cancel(request);
  MPI_Wait(request, MPI_STATUS_IGNORE);
}

static void abandon_receives(void *state) {
  struct Crowd *crowd = state;
  for (int i = 0; i < crowd->size; ++i) abandon_receive(&crowd->requests[i]);
  for (int i = 0; i < crowd->size; ++i) cancel(&crowd->requests[i]);
}

static void exchange(void *checksum) {
  *(uint64_t *)checksum += exchange_ints(2000, MPI_COMM_SELF);
}

// Correct calls go on while the abandoned receives are pending.
static uint64_t after_defects(void) {
  const int defects = (int)workload_size();
  MPI_Request *requests = allocate(sizeof(MPI_Request) * (defects + 1));
  for (int i = 0; i < defects; ++i) abandon_receive(&requests[i]);
  uint64_t checksum = 0;
  time_slices(exchange, &checksum, 1);
  for (int i = 0; i < defects; ++i) cancel(&requests[i]);
  free(requests);
  return checksum;
}

static uint64_t columns(void) { return time_crowd(receive_columns); }
static uint64_t frees(void) { return time_crowd(free_between_sends); }
static uint64_t freed_sends(void) { return time_crowd(forget_sends); }
static uint64_t buffered_sends(void) { return time_crowd(buffer_sends); }
static uint64_t attachments(void) { return time_crowd(attach_cells); }
static uint64_t dead_buffers(void) { return time_crowd(abandon_receives); }

int main(int argc, char **argv) {
  static const struct Pattern kPatterns[] = {
      {.name = "columns", .run = columns},
      {.name = "frees", .run = frees},
      {.name = "freed-sends", .run = freed_sends},
      {.name = "buffered-sends", .run = buffered_sends},
      {.name = "attachments", .run = attachments},
      {.name = "dead-buffers", .run = dead_buffers},
      {.name = "after-defects", .run = after_defects},
  };
  run_pattern(argc, argv, kPatterns, sizeof kPatterns / sizeof *kPatterns);
  return 0;
}
