subroutine post(request)
  include 'mpif.h'
  integer :: request, error, inbox(4)
  call MPI_Irecv(inbox, 4, MPI_INTEGER, 0, 0, MPI_COMM_SELF, request, error)
end subroutine

program returns_early
  include 'mpif.h'
  integer :: request, error
  call MPI_Init(error)
  call post(request)
  write (0, *) 'the buffer outlived its block'
  call MPI_Cancel(request, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  call MPI_Finalize(error)
end program
