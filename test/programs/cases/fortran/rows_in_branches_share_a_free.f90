! The optimiser merges the frees of the two copies, so one of them bears the other's line.
! expect: request-outlives-heap
! ranks: 1
! errors: 2
! only-at: -O2
! options: halt_on_error=0
! says: Hint: for an array section
! says: Note that for an array section
subroutine expect_row(grid, is_first, request)
  use mpi
  implicit none
  integer :: grid(4, 4), request, error
  logical :: is_first
  if (is_first) then
    call MPI_Irecv(grid(1, :), 4, MPI_INTEGER, 0, 1, MPI_COMM_SELF, request, error) ! @origin
  else
    ! The last row comes
    ! with another tag,
    ! and further down.
    call MPI_Irecv(grid(4, :), 4, MPI_INTEGER, 0, 2, MPI_COMM_SELF, request, error) ! @origin
  end if
end subroutine

program rows
  use mpi
  implicit none
  integer :: grid(4, 4), request, error
  integer, volatile :: turn
  call MPI_Init(error)
  grid = 0
  do turn = 1, 2
    call expect_row(grid, turn == 1, request)
    call MPI_Cancel(request, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  end do
  call MPI_Finalize(error)
end program
