# Defines reqsan_build_options: the warnings and include paths of all of ReqSan's own code.

add_library(reqsan_build_options INTERFACE)
target_compile_options(reqsan_build_options INTERFACE -Wall -Wextra
                                                      $<$<BOOL:${REQSAN_WERROR}>:-Werror>)
target_include_directories(reqsan_build_options INTERFACE "${PROJECT_SOURCE_DIR}/include"
                                                          "${PROJECT_SOURCE_DIR}/runtime")

# For testing ReqSan itself: see docs/other-tools.md.
set(REQSAN_SANITIZE "" CACHE STRING "Build ReqSan's own code with -fsanitize= these, such as address,undefined")
if(REQSAN_SANITIZE)
  target_compile_options(reqsan_build_options INTERFACE "-fsanitize=${REQSAN_SANITIZE}"
                                                        -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(reqsan_build_options INTERFACE "-fsanitize=${REQSAN_SANITIZE}")
endif()
if(REQSAN_SANITIZE MATCHES "address")
  target_compile_definitions(reqsan_build_options INTERFACE REQSAN_ASAN)
endif()
if(REQSAN_SANITIZE MATCHES "thread")
  target_compile_definitions(reqsan_build_options INTERFACE REQSAN_TSAN)
endif()
