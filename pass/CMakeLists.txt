# Free of LLVM, so that tests can link it.
add_library(reqsan_contracts STATIC contracts/rules.cpp contracts/syntax.cpp
  ../runtime/support/input.cpp ../runtime/support/output.cpp ../runtime/support/rule_file.cpp
  ../runtime/support/spelling.cpp ../runtime/support/text.cpp)
target_include_directories(reqsan_contracts INTERFACE .)
target_compile_options(reqsan_contracts PRIVATE -fno-exceptions)
target_link_libraries(reqsan_contracts PRIVATE reqsan_build_options)
set_target_properties(reqsan_contracts PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden)

# Like any LLVM plugin, it takes LLVM's symbols from the compiler that loads it.
add_library(reqsan_pass_llvm MODULE
  accesses/hoisting.cpp
  accesses/lowering.cpp
  accesses/marking.cpp
  accesses/pruning.cpp
  buffer_flow.cpp
  contracts/binding.cpp
  contracts/contracts.cpp
  contracts/entry_calls.cpp
  contracts/parameters.cpp
  death_checks.cpp
  description.cpp
  dynamic_list.cpp
  escape.cpp
  frame.cpp
  globals.cpp
  guards.cpp
  ignore_list.cpp
  ignoring.cpp
  library_calls.cpp
  liveness.cpp
  mpi_calls.cpp
  origins.cpp
  own_allocators.cpp
  padding.cpp
  passed_objects.cpp
  passing_calls.cpp
  phases.cpp
  plugin.cpp
  rule_files.cpp
  runtime_calls.cpp
  symbols.cpp
  unwind_pads.cpp)
separate_arguments(llvm_definitions UNIX_COMMAND "${LLVM_DEFINITIONS}")
target_include_directories(reqsan_pass_llvm SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(reqsan_pass_llvm PRIVATE REQSAN_PLUGIN_VERSION="${PROJECT_VERSION}")
target_compile_options(reqsan_pass_llvm PRIVATE ${llvm_definitions} -fno-exceptions -fno-rtti
                       # The types in LLVM's headers would take a third of the build time.
                       $<$<CONFIG:RelWithDebInfo>:-g1>)
target_precompile_headers(reqsan_pass_llvm PRIVATE <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h>
                          <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>)
target_link_libraries(reqsan_pass_llvm PRIVATE reqsan_build_options reqsan_contracts)
set_target_properties(reqsan_pass_llvm PROPERTIES PREFIX "" OUTPUT_NAME reqsan-pass-llvm
                      VISIBILITY_INLINES_HIDDEN ON)

add_library(reqsan_pass MODULE loader.cpp)
target_compile_definitions(reqsan_pass PRIVATE REQSAN_LLVM_MAJOR=${LLVM_VERSION_MAJOR}
                           REQSAN_PLUGIN_FILE="$<TARGET_FILE_NAME:reqsan_pass_llvm>")
target_link_libraries(reqsan_pass PRIVATE reqsan_build_options ${CMAKE_DL_LIBS})
target_link_options(reqsan_pass PRIVATE LINKER:--no-undefined)
set_target_properties(reqsan_pass PROPERTIES PREFIX "" OUTPUT_NAME reqsan-pass)
add_dependencies(reqsan_pass reqsan_pass_llvm)
