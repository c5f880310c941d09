add_executable(reqsan_unit_tests
  buffer_index_test.cpp contracts_test.cpp fake_library.cpp footprint_test.cpp in_flight_test.cpp
  inspect_test.cpp lifetimes_test.cpp merge_test.cpp options_test.cpp stack_depot_test.cpp
  suppressions_test.cpp vector_access_test.cpp writers_test.cpp)
target_link_libraries(reqsan_unit_tests PRIVATE reqsan_support reqsan_core reqsan_modules
  reqsan_unwinding reqsan_writers reqsan_contracts reqsan_inspect reqsan_merge GTest::gtest_main)
target_compile_options(reqsan_unit_tests PRIVATE $<$<CONFIG:RelWithDebInfo>:-g1>) # quicker to build
target_precompile_headers(reqsan_unit_tests PRIVATE <gtest/gtest.h>)
add_test(NAME unit COMMAND reqsan_unit_tests)
