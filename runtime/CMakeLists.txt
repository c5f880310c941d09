# The parts are object libraries, so that the unit tests can link those that need no MPI.

# GCC ships libbacktrace in a folder of its own, which other compilers do not search for headers.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libbacktrace.a
                OUTPUT_VARIABLE compiler_backtrace OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET compiler_backtrace PARENT_PATH compiler_folder)
find_library(REQSAN_BACKTRACE_LIBRARY libbacktrace.a HINTS "${compiler_folder}" REQUIRED)
find_file(REQSAN_BACKTRACE_HEADER backtrace.h HINTS "${compiler_folder}/include" REQUIRED)
configure_file("${REQSAN_BACKTRACE_HEADER}" backtrace/backtrace.h COPYONLY)

function(reqsan_runtime_part name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PUBLIC reqsan_build_options)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  # Initial-exec TLS never allocates. -fwrapv, because addresses are sums of users' arguments.
  target_compile_options(${name} PRIVATE -ftls-model=initial-exec -fno-rtti -fno-exceptions -fwrapv
                                         -fno-plt -ffunction-sections -fdata-sections)
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" support/*.cpp)
list(REMOVE_ITEM support_sources support/cxx_runtime.cpp) # the tools have the real library
reqsan_runtime_part(reqsan_support ${support_sources})

file(GLOB core_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" core/*.cpp)
reqsan_runtime_part(reqsan_core ${core_sources})
find_path(REQSAN_XXHASH_FOLDER xxhash.h REQUIRED)
target_include_directories(reqsan_core SYSTEM PRIVATE "${REQSAN_XXHASH_FOLDER}")
set_source_files_properties(core/access_filter.cpp PROPERTIES COMPILE_OPTIONS -O3) # to vectorise

reqsan_runtime_part(reqsan_modules os/modules.cpp os/next_symbol.cpp)

reqsan_runtime_part(reqsan_unwinding os/frame_rule.cpp os/readable.cpp os/stack_depot.cpp
  os/vector_access.cpp)

reqsan_runtime_part(reqsan_writers report/json_writer.cpp report/suppressions.cpp
  report/text_writer.cpp report/trace.cpp)

reqsan_runtime_part(reqsan_datatypes mpi/datatype_contents.cpp mpi/datatype_decoder.cpp)
target_link_libraries(reqsan_datatypes PUBLIC reqsan_mpi_headers)

# This part has every source that the others have left.
file(GLOB other_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.cpp)
foreach(part support core modules unwinding writers datatypes)
  get_target_property(sources reqsan_${part} SOURCES)
  list(REMOVE_ITEM other_sources ${sources})
endforeach()
reqsan_runtime_part(reqsan_in_process ${other_sources})
target_link_libraries(reqsan_in_process PRIVATE reqsan_mpi_headers)
target_include_directories(reqsan_in_process SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/backtrace")

# These have frames below the library's, which an error handler's exception may unwind.
set_source_files_properties(
  mpi/blocking.cpp mpi/completion.cpp mpi/entry_points.cpp mpi/epochs.cpp mpi/fast_lane.cpp
  mpi/freed_requests.cpp mpi/intercept.cpp mpi/late_writes.cpp mpi/persistent.cpp mpi/posting.cpp
  mpi/communicators.cpp mpi/later_tools.cpp mpi/spawn.cpp mpi/windows.cpp os/side_stack.cpp
  incidents/early_exit.cpp
  PROPERTIES COMPILE_OPTIONS -fexceptions SKIP_PRECOMPILE_HEADERS ON)

# Reading these takes half of the build. long_jumps.cpp must undefine a macro before them.
target_precompile_headers(reqsan_in_process PRIVATE <algorithm> <array> <atomic> <map> <memory>
                          <mutex> <optional> <span> <string> <vector>)
set_source_files_properties(os/long_jumps.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# The path of a post runs through these files, and takes far longer unless it is inlined as a whole.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set_property(SOURCE
    core/bounds.cpp core/progress.cpp core/thread_stacks.cpp mpi/completion.cpp mpi/datatypes.cpp mpi/entry_points.cpp
    mpi/fast_lane.cpp mpi/lendings.cpp mpi/posting.cpp mpi/requests.cpp mpi/stand_ins.cpp os/object_deaths.cpp
    os/stack_depot.cpp support/memory.cpp
    APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release,RelWithDebInfo,MinSizeRel>:-flto>)
endif()

# Pairing the fast lane's words into vectors costs more than it saves.
set_property(SOURCE mpi/entry_points.cpp mpi/fast_lane.cpp APPEND PROPERTY COMPILE_OPTIONS
             -fno-tree-slp-vectorize)

function(reqsan_link_runtime name type exports)
  add_library(${name} ${type})
  target_link_libraries(${name} PRIVATE reqsan_support reqsan_core reqsan_modules reqsan_unwinding
    reqsan_writers reqsan_datatypes reqsan_in_process "${REQSAN_BACKTRACE_LIBRARY}")
  set_target_properties(${name} PROPERTIES OUTPUT_NAME "reqsan-${REQSAN_MPI_NAME}"
                                           LINK_DEPENDS "${exports}")
  # It is never unloaded, because threads and exit handlers refer to it.
  target_link_options(${name} PRIVATE -static-libstdc++ "LINKER:--version-script=${exports}"
                      LINKER:--exclude-libs,ALL LINKER:--gc-sections LINKER:--as-needed LINKER:-z,defs LINKER:-z,now
                      LINKER:-z,nodelete $<$<CXX_COMPILER_ID:GNU>:-flto=auto>)
endfunction()

reqsan_link_runtime(reqsan_runtime SHARED "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

# Programs link against this twin, which bears the runtime's name but hides its MPI functions. A
# linker that saw those would not take a PMPI tool from an archive, nor keep one under --as-needed.
file(READ exports.map exports)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS exports.map)
string(REPLACE "local:" "local: MPI*; PMPI*;" exports "${exports}")
file(CONFIGURE OUTPUT link_twin.map CONTENT "${exports}" @ONLY)
reqsan_link_runtime(reqsan_link_twin MODULE "${CMAKE_CURRENT_BINARY_DIR}/link_twin.map")
set_target_properties(reqsan_link_twin PROPERTIES SUFFIX .link)
target_link_options(reqsan_link_twin PRIVATE "LINKER:-soname,libreqsan-${REQSAN_MPI_NAME}.so"
                                             LINKER:--strip-all)
add_dependencies(reqsan_runtime reqsan_link_twin)
