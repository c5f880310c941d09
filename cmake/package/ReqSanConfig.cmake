# find_package(ReqSan) gives the library ReqSan::ReqSan and the command ReqSan::reqsan, from the
# installed build that serves the project's MPI.

if(TARGET ReqSan::ReqSan)
  return()
elseif(CMAKE_VERSION VERSION_LESS 3.25)
  set(ReqSan_NOT_FOUND_MESSAGE "ReqSan's package needs CMake 3.25. With this one, use reqsan-cc.")
  set(ReqSan_FOUND FALSE)
  return()
endif()
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/ReqSanTarget.cmake")

# Left to itself, FindMPI takes the system's default, which may be an MPI that ReqSan does not serve.
function(_reqsan_suggest_mpi folder)
  foreach(choice MPI_C_COMPILER MPI_CXX_COMPILER MPI_Fortran_COMPILER MPIEXEC_EXECUTABLE MPI_HOME
                 MPI_EXECUTABLE_SUFFIX ENV{MPI_HOME})
    if(DEFINED ${choice})
      return()
    endif()
  endforeach()
  include("${folder}/ReqSanBuild.cmake")
  find_program(default_mpicc mpicc NO_CACHE)
  file(REAL_PATH "${default_mpicc}" default_mpicc)
  file(REAL_PATH "${build_mpicc}" own_mpicc)
  if(default_mpicc STREQUAL own_mpicc OR NOT EXISTS "${build_mpicc}")
    return()
  endif()
  message(STATUS "ReqSan: the project has chosen no MPI yet, so it gets ReqSan's: ${build_mpicc}")
  set(languages C CXX Fortran)
  set(names mpicc mpicxx mpif90)
  foreach(language name IN ZIP_LISTS languages names)
    string(REGEX REPLACE "mpicc([^/]*)$" "${name}\\1" wrapper "${build_mpicc}")
    set(MPI_${language}_COMPILER "${wrapper}" CACHE FILEPATH "MPI compiler for ${language}")
  endforeach()
  set(MPIEXEC_EXECUTABLE "${build_mpiexec}" CACHE FILEPATH "Executable for running MPI programs.")
endfunction()

function(_reqsan_use_installed)
  file(REAL_PATH "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" here)
  string(REGEX REPLACE "/lib/cmake/ReqSan$" "" prefix "${here}")
  set(served "")
  foreach(name mpich openmpi)
    if(EXISTS "${prefix}/lib/reqsan/${name}/ReqSanBuild.cmake")
      list(APPEND served ${name})
    endif()
  endforeach()
  if(served MATCHES "^[a-z]+$")
    _reqsan_suggest_mpi("${prefix}/lib/reqsan/${served}")
  endif()

  _reqsan_find_mpi()
  if(NOT mpi_name IN_LIST served)
    message(FATAL_ERROR
      "The ReqSan in ${prefix} was built for ${served}, but the project's MPI is ${mpi_name} "
      "(${mpi_wrapper}). Install a ReqSan for ${mpi_name}. Or choose ${served} in a fresh build "
      "folder, as with -DMPI_EXECUTABLE_SUFFIX=.${served} on Debian.")
  endif()
  set(libraries "${prefix}/lib/reqsan/${mpi_name}")
  include("${libraries}/ReqSanBuild.cmake")
  _reqsan_define_targets("${prefix}" "${libraries}" "${prefix}/bin/reqsan.${mpi_name}" "${build_llvm}")
endfunction()

_reqsan_use_installed()
