// With MPI_IN_PLACE, a gather, a scatter and an alltoall leave a rank's own block alone, and an
// allgather only reads it, as the first rank of an exclusive scan reads its buffer.
// expect: clean
// only-at: -O2 --reqsan-accesses
// ranks: 3
#include <mpi.h>

enum { kRanks = 3, kBlock = 4 };
static int rank, all[kRanks][kBlock], mine[kBlock];
static MPI_Request request;

static void change_own_block(int is_in_place) {
  if (is_in_place) ++all[rank][0];
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void send_own_block(int is_in_place) {
  if (is_in_place)
    MPI_Sendrecv(all[rank], kBlock, MPI_INT, 0, 0, mine, kBlock, MPI_INT, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  const int counts[] = {kBlock, kBlock, kBlock}, places[] = {0, kBlock, 2 * kBlock};
  const int offsets[] = {0, sizeof all[0], 2 * sizeof all[0]};
  const MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT};
  const MPI_Comm world = MPI_COMM_WORLD;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(world, &rank);
  for (int root = 0; root < kRanks; ++root) {
    void *other = rank == root ? MPI_IN_PLACE : mine;
    MPI_Iscatter(all[0], kBlock, MPI_INT, other, kBlock, MPI_INT, root, world, &request);
    change_own_block(rank == root);
    MPI_Iscatterv(all[0], counts, places, MPI_INT, other, kBlock, MPI_INT, root, world, &request);
    change_own_block(rank == root);
    MPI_Igather(other, kBlock, MPI_INT, all[0], kBlock, MPI_INT, root, world, &request);
    change_own_block(rank == root);
    MPI_Igatherv(other, kBlock, MPI_INT, all[0], counts, places, MPI_INT, root, world, &request);
    change_own_block(rank == root);
  }
  MPI_Ialltoall(MPI_IN_PLACE, 0, MPI_INT, all[0], kBlock, MPI_INT, world, &request);
  change_own_block(1);
  MPI_Ialltoallv(MPI_IN_PLACE, counts, places, MPI_INT, all[0], counts, places, MPI_INT, world,
                 &request);
  change_own_block(1);
  MPI_Ialltoallw(MPI_IN_PLACE, counts, offsets, types, all[0], counts, offsets, types, world,
                 &request);
  change_own_block(1);
  MPI_Iallgather(MPI_IN_PLACE, 0, MPI_INT, all[0], kBlock, MPI_INT, world, &request);
  send_own_block(1);
  MPI_Iallgatherv(MPI_IN_PLACE, 0, MPI_INT, all[0], counts, places, MPI_INT, world, &request);
  send_own_block(1);
  MPI_Iexscan(MPI_IN_PLACE, all[rank], kBlock, MPI_INT, MPI_SUM, world, &request);
  send_own_block(rank == 0);
  MPI_Finalize();
}
