#include "toolchain/build_config.h"
#include "wrapper/wrapper.h"

int main(int argc, char **argv) {
  using namespace reqsan::tools;
  return run_wrapper(build::fortran_language(), fortran_driver, Words(argv + 1, argv + argc));
}
