# Defines reqsan_build_options: the warnings and include paths of all of ReqSan's own code.

add_library(reqsan_build_options INTERFACE)
target_compile_options(reqsan_build_options INTERFACE -Wall -Wextra
                                                      $<$<BOOL:${REQSAN_WERROR}>:-Werror>)
target_include_directories(reqsan_build_options INTERFACE "${PROJECT_SOURCE_DIR}/include"
                                                          "${PROJECT_SOURCE_DIR}/runtime")
