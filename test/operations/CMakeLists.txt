add_executable(reqsan_list_rows list_rows.cpp)
target_link_libraries(reqsan_list_rows PRIVATE reqsan_build_options reqsan_mpi_headers)

reqsan_configure_lit_suite()
reqsan_add_lit_folder(operations.calls "")

# The rest of reqsan_core would need a reporter.
add_executable(reqsan_datatype_tests datatype_footprint_test.cpp
  "$<FILTER:$<TARGET_OBJECTS:reqsan_core>,INCLUDE,/footprint[a-z_]*[.]cpp>")
target_link_libraries(reqsan_datatype_tests PRIVATE reqsan_datatypes reqsan_modules reqsan_support
                                                    MPI::MPI_C GTest::gtest)
add_test(NAME operations.footprints COMMAND reqsan_datatype_tests)
set_tests_properties(operations.footprints PROPERTIES RESOURCE_LOCK mpi TIMEOUT 600
                                                      ENVIRONMENT "UCX_TLS=self,sm")
