add_library(reqsan_print_deaths STATIC Inputs/print_deaths.cpp Inputs/long_functions.cpp)
target_link_libraries(reqsan_print_deaths PRIVATE reqsan_build_options)
set_target_properties(reqsan_print_deaths PROPERTIES POSITION_INDEPENDENT_CODE ON)

reqsan_configure_lit_suite()
add_test(NAME pass COMMAND ${REQSAN_LIT} --verbose "${CMAKE_CURRENT_BINARY_DIR}")
