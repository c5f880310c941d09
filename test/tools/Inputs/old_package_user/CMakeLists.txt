# An old project, which enables C++ late and has its MPI calls in a static library.
cmake_minimum_required(VERSION 3.5)
project(User C)
find_package(ReqSan REQUIRED)
enable_language(CXX)

configure_file(../defect.c defect.cpp COPYONLY)
add_library(all_of_it STATIC "${PROJECT_BINARY_DIR}/defect.cpp")
target_compile_definitions(all_of_it PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(all_of_it PRIVATE ReqSan::ReqSan)
add_executable(app ../store.c)
target_link_libraries(app all_of_it)
