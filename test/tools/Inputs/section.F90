! Receives into a row, which the compiler copies to a temporary. BINDING imports MPI.
program section
#ifdef BINDING
  use BINDING
#else
  include 'mpif.h'
#endif
#ifdef F08
  type(MPI_Request) :: request
#else
  integer :: request
#endif
  integer :: error, grid(4, 4)
  integer, allocatable :: inbox(:)

  call MPI_Init(error)
#ifdef F08
  ! This binding may take a section by descriptor, so the defect is a plainer one.
  allocate(inbox(4))
  call MPI_Irecv(inbox, 4, MPI_INTEGER, 0, 0, MPI_COMM_SELF, request, error)
  deallocate(inbox)
#else
  call MPI_Irecv(grid(1, :), 4, MPI_INTEGER, 0, 0, MPI_COMM_SELF, request, error)
#endif
  write (0, *) 'the free went unnoticed'
  call MPI_Cancel(request, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  call MPI_Finalize(error)
end program
