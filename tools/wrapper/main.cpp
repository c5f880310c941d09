// CMake compiles this file once for each wrapper, and defines the two macros.
#include "toolchain/build_config.h"
#include "wrapper/wrapper.h"

int main(int argc, char **argv) {
  using namespace reqsan::tools;
  return run_wrapper(build::REQSAN_LANGUAGE(), REQSAN_DRIVER, {argv + 1, argv + argc});
}
