// These functions tell what one module knows of a global.
#pragma once

#include "pass/llvm/analysis/description.h"

#include <cstdint>
#include <optional>

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace reqsan::pass {

/// Returns the global's size, unless the linked program may rightly use more bytes at its address.
std::optional<std::uint64_t> certain_size_of(const llvm::GlobalVariable &global);

Description describe_global(const llvm::GlobalVariable &global);

} // namespace reqsan::pass
