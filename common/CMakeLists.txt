# The runtime, the plugin and the tools all link this, so it is compiled as the runtime needs it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(reqsan_common STATIC ${sources})
reqsan_compile_for_runtime(reqsan_common)
