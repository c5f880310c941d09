# Takes ReqSan from the repository REQSAN_URL, or else as an installed package.
cmake_minimum_required(VERSION 3.25)
project(User LANGUAGES C)

function(get_settings variable)
  get_cmake_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX "^(CMAKE|BUILD|CPACK|PROJECT)_")
  list(TRANSFORM names REPLACE "^.+$" "\\0=@\\0@")
  list(REMOVE_DUPLICATES names)
  string(CONFIGURE "${names}" settings @ONLY)
  set(${variable} "${settings}" PARENT_SCOPE)
endfunction()

enable_testing()
if(REQSAN_URL)
  include(FetchContent)
  FetchContent_Declare(ReqSan GIT_REPOSITORY "${REQSAN_URL}" GIT_TAG main)
  get_settings(before)
  FetchContent_MakeAvailable(ReqSan)
  get_settings(changed)
  list(REMOVE_ITEM changed ${before})
  list(FILTER changed EXCLUDE REGEX "^CMAKE_(MATCH|PARENT_LIST|NUMBER_OF_MAKEFILES)")
  message(STATUS "Changed settings: [${changed}]")
else()
  find_package(ReqSan 0.1 REQUIRED)
endif()
find_package(MPI REQUIRED)

add_executable(app "../${PROGRAM}.c")
target_link_libraries(app PRIVATE MPI::MPI_C ReqSan::ReqSan)

add_test(NAME first COMMAND app clean)
add_test(NAME second COMMAND app clean)

# The recipe of docs/ci.md.
add_custom_target(check USES_TERMINAL
  COMMAND ReqSan::reqsan check -- "${CMAKE_CTEST_COMMAND}" --output-on-failure)

# A project may also gather the reports itself.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES
  ENVIRONMENT "REQSAN_OPTIONS=report_dir=${CMAKE_CURRENT_BINARY_DIR}/reports" FIXTURES_REQUIRED reqsan)
add_test(NAME reqsan-clean COMMAND "${CMAKE_COMMAND}" -E rm -rf reports)
add_test(NAME reqsan-report COMMAND ReqSan::reqsan report reports)
set_tests_properties(reqsan-clean PROPERTIES FIXTURES_SETUP reqsan)
set_tests_properties(reqsan-report PROPERTIES FIXTURES_CLEANUP reqsan)
