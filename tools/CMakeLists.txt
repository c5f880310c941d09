find_package(CLI11 QUIET CONFIG)
find_package(nlohmann_json QUIET CONFIG)
find_library(REQSAN_DW_LIBRARY dw)
find_library(REQSAN_ELF_LIBRARY elf)
if(NOT CLI11_FOUND OR NOT nlohmann_json_FOUND OR NOT REQSAN_DW_LIBRARY OR NOT REQSAN_ELF_LIBRARY)
  message(FATAL_ERROR "The reqsan command needs CLI11, nlohmann/json, and elfutils' libdw and libelf "
                      "(on Debian: libcli11-dev, nlohmann-json3-dev, libdw-dev and libelf-dev).")
endif()

# The types of CLI11 and nlohmann/json are slow to describe in full.
add_compile_options($<$<CONFIG:RelWithDebInfo>:-g1>)

include(BuildConfig.cmake)

# A folder is a library, but for the main functions in it.
function(reqsan_tools_library folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "_main\\.cpp$")
  add_library(reqsan_${folder} STATIC ${sources})
endfunction()

reqsan_tools_library(toolchain)
target_include_directories(reqsan_toolchain PUBLIC . "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(reqsan_toolchain PUBLIC reqsan_common)

reqsan_tools_library(wrapper)
target_link_libraries(reqsan_wrapper PUBLIC reqsan_toolchain)

add_executable(reqsan_cc wrapper/cc_main.cpp)
add_executable(reqsan_cxx wrapper/cxx_main.cpp)
add_executable(reqsan_fort wrapper/fort_main.cpp)
target_link_libraries(reqsan_cc PRIVATE reqsan_wrapper)
target_link_libraries(reqsan_cxx PRIVATE reqsan_wrapper)
target_link_libraries(reqsan_fort PRIVATE reqsan_wrapper)

reqsan_tools_library(launch)
target_link_libraries(reqsan_launch PUBLIC reqsan_toolchain PRIVATE "${REQSAN_ELF_LIBRARY}")

reqsan_tools_library(ranks)
target_link_libraries(reqsan_ranks PUBLIC reqsan_toolchain)

reqsan_tools_library(inspect)
target_link_libraries(reqsan_inspect PUBLIC reqsan_ranks
                      PRIVATE nlohmann_json::nlohmann_json "${REQSAN_DW_LIBRARY}")

reqsan_tools_library(merge)
target_include_directories(reqsan_merge SYSTEM PRIVATE "${REQSAN_XXHASH_FOLDER}")
target_link_libraries(reqsan_merge PUBLIC reqsan_ranks
                      PRIVATE nlohmann_json::nlohmann_json)

reqsan_tools_library(check)
target_link_libraries(reqsan_check PUBLIC reqsan_launch reqsan_inspect)

file(GLOB command_sources CONFIGURE_DEPENDS command/*.cpp)
add_executable(reqsan_command ${command_sources})
target_link_libraries(reqsan_command PRIVATE reqsan_check reqsan_merge CLI11::CLI11)

set_target_properties(reqsan_cc PROPERTIES OUTPUT_NAME reqsan-cc)
set_target_properties(reqsan_cxx PROPERTIES OUTPUT_NAME reqsan-c++)
set_target_properties(reqsan_fort PROPERTIES OUTPUT_NAME reqsan-fort)
set_target_properties(reqsan_command PROPERTIES OUTPUT_NAME reqsan)
set_target_properties(reqsan_cc reqsan_cxx reqsan_fort reqsan_command PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${REQSAN_BIN_DIR}")
