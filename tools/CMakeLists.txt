find_package(CLI11 QUIET CONFIG)
find_package(nlohmann_json QUIET CONFIG)
find_library(REQSAN_DW_LIBRARY dw)
if(NOT CLI11_FOUND OR NOT nlohmann_json_FOUND OR NOT REQSAN_DW_LIBRARY)
  message(FATAL_ERROR "The reqsan command needs CLI11, nlohmann/json and elfutils' libdw "
                      "(on Debian: libcli11-dev, nlohmann-json3-dev and libdw-dev).")
endif()

# The types of CLI11 and nlohmann/json are slow to describe in full.
add_compile_options($<$<CONFIG:RelWithDebInfo>:-g1>)

include(BuildConfig.cmake)

add_library(reqsan_toolchain STATIC
  toolchain/flags.cpp
  toolchain/installation.cpp
  toolchain/process.cpp
  toolchain/words.cpp)
target_include_directories(reqsan_toolchain PUBLIC . "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(reqsan_toolchain PUBLIC reqsan_build_options PRIVATE reqsan_support)

add_library(reqsan_wrapper STATIC
  wrapper/clang_driver.cpp
  wrapper/command_line.cpp
  wrapper/compiler.cpp
  wrapper/fortran_driver.cpp
  wrapper/invocation.cpp
  wrapper/response_files.cpp
  wrapper/wrapper.cpp)
target_link_libraries(reqsan_wrapper PUBLIC reqsan_toolchain)

add_executable(reqsan_cc wrapper/cc_main.cpp)
add_executable(reqsan_cxx wrapper/cxx_main.cpp)
add_executable(reqsan_fort wrapper/fort_main.cpp)
target_link_libraries(reqsan_cc PRIVATE reqsan_wrapper)
target_link_libraries(reqsan_cxx PRIVATE reqsan_wrapper)
target_link_libraries(reqsan_fort PRIVATE reqsan_wrapper)

add_library(reqsan_launch STATIC
  launch/elf_file.cpp
  launch/environment.cpp
  launch/fitness.cpp
  launch/program.cpp
  launch/supervisor.cpp
  ../runtime/os/preload.cpp)
target_link_libraries(reqsan_launch PUBLIC reqsan_toolchain)

add_library(reqsan_ranks STATIC ranks/rank_set.cpp)
target_link_libraries(reqsan_ranks PUBLIC reqsan_toolchain)

add_library(reqsan_inspect STATIC
  inspect/held_thread.cpp
  inspect/listings.cpp
  inspect/live_ranks.cpp
  inspect/proc_files.cpp
  inspect/rank_json.cpp
  inspect/relay.cpp
  inspect/symbols.cpp
  inspect/unwinder.cpp)
target_link_libraries(reqsan_inspect PUBLIC reqsan_ranks
                      PRIVATE reqsan_writers nlohmann_json::nlohmann_json "${REQSAN_DW_LIBRARY}")

add_library(reqsan_merge STATIC
  merge/html_writer.cpp
  merge/identity.cpp
  merge/json_writer.cpp
  merge/junit_writer.cpp
  merge/markup.cpp
  merge/merger.cpp
  merge/reading.cpp
  merge/record.cpp
  merge/sarif_writer.cpp
  merge/source_tree.cpp
  merge/suppressions_writer.cpp
  merge/text_writer.cpp
  merge/waits.cpp
  merge/wording.cpp)
target_include_directories(reqsan_merge SYSTEM PRIVATE "${REQSAN_XXHASH_FOLDER}")
target_link_libraries(reqsan_merge PUBLIC reqsan_ranks
                      PRIVATE reqsan_writers nlohmann_json::nlohmann_json)

add_executable(reqsan_command
  command/flags_command.cpp
  command/inspect_commands.cpp
  command/main.cpp
  command/report_commands.cpp
  command/run_command.cpp)
target_link_libraries(reqsan_command PRIVATE reqsan_inspect reqsan_merge reqsan_launch CLI11::CLI11)

set_target_properties(reqsan_cc PROPERTIES OUTPUT_NAME reqsan-cc)
set_target_properties(reqsan_cxx PROPERTIES OUTPUT_NAME reqsan-c++)
set_target_properties(reqsan_fort PROPERTIES OUTPUT_NAME reqsan-fort)
set_target_properties(reqsan_command PROPERTIES OUTPUT_NAME reqsan)
set_target_properties(reqsan_cc reqsan_cxx reqsan_fort reqsan_command PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${REQSAN_BIN_DIR}")
