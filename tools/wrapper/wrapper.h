#pragma once

#include "wrapper/driver.h"

namespace reqsan::tools {

using ChooseDriver = Driver(const Language &, const CommandLine &);

/// Adds ReqSan's and MPI's flags and becomes the compiler. Returns an exit code only after it has
/// answered a query such as -show, or printed an error.
int run_wrapper(const Language &language, ChooseDriver &choose_driver, const Words &arguments);

} // namespace reqsan::tools
