#ifdef F08
#define HANDLE(kind) type(kind)
#else
#define HANDLE(kind) integer
#endif

! On two ranks: each nonblocking call that takes an array or writes a handle late.
subroutine exchange() bind(c, name='exchange')
  use BINDING
  implicit none
  integer, asynchronous :: mine(2), theirs(2), counts(2), places(2), offsets(2)
  HANDLE(MPI_Datatype), asynchronous :: types(2)
  HANDLE(MPI_Comm), asynchronous :: ring, copy
  HANDLE(MPI_Request) :: request
  integer :: error
  mine = 1; counts = 1; places = [0, 1]; offsets = [0, 4]; types = MPI_INTEGER

  call MPI_Cart_create(MPI_COMM_WORLD, 1, [2], [.true.], .false., ring, error)
  call MPI_Comm_idup(ring, copy, request, error)
  call finish()
  call MPI_Igatherv(mine, 1, MPI_INTEGER, theirs, counts, places, MPI_INTEGER, 0, ring, request, error)
  call finish()
  call MPI_Iscatterv(mine, counts, places, MPI_INTEGER, theirs, 1, MPI_INTEGER, 0, ring, request, error)
  call finish()
  call MPI_Iallgatherv(mine, 1, MPI_INTEGER, theirs, counts, places, MPI_INTEGER, ring, request, error)
  call finish()
  call MPI_Ialltoallv(mine, counts, places, MPI_INTEGER, theirs, counts, places, MPI_INTEGER, ring, request, error)
  call finish()
  call MPI_Ialltoallw(mine, counts, offsets, types, theirs, counts, offsets, types, ring, request, error)
  call finish()
  call MPI_Ireduce_scatter(mine, theirs, counts, MPI_INTEGER, MPI_SUM, ring, request, error)
  call finish()
  call MPI_Ineighbor_allgatherv(mine, 1, MPI_INTEGER, theirs, counts, places, MPI_INTEGER, ring, request, error)
  call finish()
  call MPI_Ineighbor_alltoallv(mine, counts, places, MPI_INTEGER, theirs, counts, places, MPI_INTEGER, ring, &
                               request, error)
  call finish()
  call MPI_Comm_free(copy, error)
  call MPI_Comm_free(ring, error)
contains
  subroutine finish()
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  end subroutine
end subroutine

subroutine drop_counts() bind(c, name='drop_counts')
  use BINDING
  implicit none
  integer, asynchronous :: mine(1), theirs(1), places(1)
  integer, allocatable :: counts(:)
  HANDLE(MPI_Request) :: request
  integer :: error
  mine = 1; places = 0; counts = [1]
  call MPI_Iallgatherv(mine, 1, MPI_INTEGER, theirs, counts, places, MPI_INTEGER, MPI_COMM_SELF, request, error)
  deallocate(counts)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
end subroutine
