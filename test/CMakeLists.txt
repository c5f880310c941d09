include(support/LitSuite.cmake)

# These need no MPI, so they are left to the build that made the plugin.
if(NOT REQSAN_PLUGIN_DIR)
  add_subdirectory(layers)
  add_subdirectory(unit)
  add_subdirectory(fuzz)
  add_subdirectory(pass)
  add_subdirectory(property)
endif()
# The fake library has MPICH's kind of handles, and calls of MPI 4.
if(REQSAN_MPI_NAME STREQUAL "mpich" AND MPI_C_VERSION VERSION_GREATER_EQUAL 4)
  add_subdirectory(mpi_layer)
endif()
add_subdirectory(tools)
add_subdirectory(programs)
add_subdirectory(operations)
add_subdirectory(stress)
