cmake_minimum_required(VERSION 3.25)
project(User LANGUAGES C CXX)
find_package(MPI REQUIRED)

add_executable(in_c ../defect.c)
target_link_libraries(in_c PRIVATE MPI::MPI_C)

configure_file(../defect.c defect.cpp COPYONLY)
add_executable(in_cxx "${PROJECT_BINARY_DIR}/defect.cpp")
target_link_libraries(in_cxx PRIVATE MPI::MPI_CXX)
target_precompile_headers(in_cxx PRIVATE <mpi.h>)
