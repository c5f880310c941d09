add_test(NAME layers COMMAND_EXPAND_LISTS
  COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/check_layers.py" "${PROJECT_SOURCE_DIR}"
          "$<TARGET_OBJECTS:reqsan_lower_layers>" "$<TARGET_OBJECTS:reqsan_upper_layers>")
add_test(NAME layers.self COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/finds_each_fault.py")
