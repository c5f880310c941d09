# Takes the plugin from REQSAN_PLUGIN_DIR in place of building it. It does not depend on the MPI, and
# is most of a build's time.

foreach(name reqsan-pass.so reqsan-pass-llvm.so)
  if(NOT EXISTS "${REQSAN_PLUGIN_DIR}/${name}")
    message(FATAL_ERROR "REQSAN_PLUGIN_DIR holds no ${name}. Set it to the lib folder of a finished "
                        "build of these sources, for the same LLVM.")
  endif()
  add_custom_command(OUTPUT "${REQSAN_LIB_DIR}/${name}" DEPENDS "${REQSAN_PLUGIN_DIR}/${name}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${REQSAN_PLUGIN_DIR}/${name}" "${REQSAN_LIB_DIR}/${name}"
    VERBATIM)
endforeach()
add_custom_target(reqsan_pass ALL
  DEPENDS "${REQSAN_LIB_DIR}/reqsan-pass.so" "${REQSAN_LIB_DIR}/reqsan-pass-llvm.so")
