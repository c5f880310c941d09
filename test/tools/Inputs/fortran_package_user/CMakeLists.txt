cmake_minimum_required(VERSION 3.25)
project(User LANGUAGES Fortran)

find_package(ReqSan REQUIRED)
find_package(MPI REQUIRED)

add_executable(app ../section.F90)
target_compile_definitions(app PRIVATE BINDING=mpi)
target_link_libraries(app PRIVATE MPI::MPI_Fortran ReqSan::ReqSan)
