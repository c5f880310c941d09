#include "toolchain/build_config.h"
#include "wrapper/wrapper.h"

int main(int argc, char **argv) {
  using namespace reqsan::tools;
  return run_wrapper(build::c_language(), clang_driver, Words(argv + 1, argv + argc));
}
