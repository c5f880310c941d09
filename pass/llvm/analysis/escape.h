// This analysis tells whether an object's address can get to MPI, and whether its deaths are
// checked already.
#pragma once

#include <cstdint>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace reqsan::pass {

enum class Escape : std::uint8_t { Never, Unchecked, Checked };

/// The object is an alloca or a byval argument.
Escape escape_of(const llvm::Value &object);

/// Marks an alloca that needs no more checks, or the store that puts one on a DynamicList.
void mark_checked(llvm::Instruction &instruction);

} // namespace reqsan::pass
