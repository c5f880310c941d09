# Builds for several MPIs share one prefix, as Debian's MPIs do: each command bears its MPI's name,
# and the libraries have a folder for each. The commands find those from their own place.

set(REQSAN_PRIVATE_DIR "lib/reqsan/${REQSAN_MPI_NAME}")
set(REQSAN_COMMANDS reqsan reqsan-cc reqsan-c++ reqsan-fort)

install(TARGETS reqsan_runtime reqsan_link_twin LIBRARY DESTINATION "${REQSAN_PRIVATE_DIR}")
install(FILES "${REQSAN_LIB_DIR}/reqsan-pass.so" "${REQSAN_LIB_DIR}/reqsan-pass-llvm.so"
        DESTINATION "${REQSAN_PRIVATE_DIR}")
install(FILES include/reqsan/reqsan.h DESTINATION include/reqsan)
install(FILES contracts/mpich.contracts DESTINATION share/reqsan)

foreach(command IN LISTS REQSAN_COMMANDS)
  install(PROGRAMS "${REQSAN_BIN_DIR}/${command}" DESTINATION bin
          RENAME "${command}.${REQSAN_MPI_NAME}")
  # The plain name stays with the build that was installed first.
  install(CODE "
    set(link \"\${CMAKE_INSTALL_PREFIX}/bin/${command}\")
    if(NOT EXISTS \"\$ENV{DESTDIR}\${link}\")
      file(CREATE_LINK ${command}.${REQSAN_MPI_NAME} \"\$ENV{DESTDIR}\${link}\" SYMBOLIC)
      list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${link}\")
    endif()")
endforeach()
