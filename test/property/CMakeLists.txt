add_library(reqsan_property_harness STATIC harness.cpp ../pass/Inputs/long_functions.cpp)
target_link_libraries(reqsan_property_harness PRIVATE reqsan_build_options)
set_target_properties(reqsan_property_harness PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_test(NAME property.deaths
         COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/check_deaths.py"
                 --clangxx "${REQSAN_CLANGXX}" --lld "${REQSAN_LLD}"
                 --plugin "$<TARGET_FILE:reqsan_pass>"
                 --harness "$<TARGET_FILE:reqsan_property_harness>"
                 --work-dir "${CMAKE_CURRENT_BINARY_DIR}/programs")
