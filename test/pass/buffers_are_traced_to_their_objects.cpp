// RUN: %clang -S -emit-llvm -fno-discard-value-names %s -o - \
// RUN:   | %opt -passes='print<reqsan-buffer-flow>' -disable-output \
// RUN:   | FileCheck %s --implicit-check-not='->'
extern "C" {

int PMPI_Irecv(void *buf, int count, int type, int source, int tag, int comm, int *request);
int MPI_Send(const void *buf, int count, int type, int dest, int tag, int comm);
int MPI_Igatherv(const void *sendbuf, int sendcount, int sendtype, void *recvbuf,
                 const int *recvcounts, const int *displs);

int global[2];

struct Array {
  int values[4];
  int *data() { return values; }
};

// CHECK-DAG: wrapper -> PMPI_Irecv#0 posted: buffer{{$}}
// CHECK-DAG: wrapper -> wrapper#1 posted: buffer{{$}}
void wrapper(int *request, int *buffer, int depth) {
  if (depth > 0) wrapper(request, buffer + 1, depth - 1);
  PMPI_Irecv(buffer, 1, 0, 0, 0, 0, request);
}

// CHECK-DAG: choice -> wrapper#1 posted: local global{{$}}
void choice(bool which) {
  int request = 0;
  int local = 0;
  int *pointer = which ? &local : &global[1];
  wrapper(&request, pointer, 0);
}

// CHECK-DAG: accessor -> MPI_Send#0 blocking: array{{$}}
void accessor() {
  Array array{};
  MPI_Send(array.data(), 4, 0, 0, 0, 0);
}

// CHECK-DAG: arrays -> MPI_Igatherv#0 posted:{{$}}
// CHECK-DAG: arrays -> MPI_Igatherv#3 posted:{{$}}
// CHECK-DAG: arrays -> MPI_Igatherv#4 posted: counts{{$}}
// CHECK-DAG: arrays -> MPI_Igatherv#5 posted: offsets{{$}}
void arrays() {
  const int counts[2] = {};
  const int offsets[2] = {};
  MPI_Igatherv(nullptr, 0, 0, nullptr, counts, offsets);
}
}
