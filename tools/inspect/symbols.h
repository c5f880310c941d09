#pragma once

#include "inspect/rank.h"

struct Dwfl_Module;

namespace reqsan::tools {

/// Returns the frame of the instruction at `address`, after those that are inlined into it.
Trace frames_at(Dwfl_Module *module, std::uint64_t address);

} // namespace reqsan::tools
