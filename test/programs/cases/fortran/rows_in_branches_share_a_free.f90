! The optimiser merges the frees of the two copies, so one of them bears the other's line.
! expect: request-outlives-heap
! ranks: 1
! only-at: -O2
! says: Note that for an array section
subroutine pass_row(grid, is_first, request)
  use mpi
  implicit none
  integer :: grid(4, 4), request, error
  logical :: is_first
  if (is_first) then
    call MPI_Irecv(grid(1, :), 4, MPI_INTEGER, 0, 1, MPI_COMM_SELF, request, error) ! @origin
  else
    ! Another call, which keeps its own line.
    ! It is too far from the first
    ! to be part of one statement.
    call MPI_Isend(grid(4, :), 4, MPI_INTEGER, 0, 2, MPI_COMM_SELF, request, error)
  end if
end subroutine

program rows
  use mpi
  implicit none
  integer :: grid(4, 4), request, error
  logical, volatile :: is_first = .true.
  call MPI_Init(error)
  grid = 0
  call pass_row(grid, is_first, request)
  call MPI_Cancel(request, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  call MPI_Finalize(error)
end program
