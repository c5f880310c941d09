// The kernel gives no address for a misaligned access, so it is worked out from the instruction.
#pragma once

#include "common/support/range.h"

#include <array>
#include <optional>
#include <span>

namespace reqsan {

struct Registers {
  std::array<Address, 16> general{}; // in the order of their encoding: rax, rcx, rdx, rbx, rsp...
  Address instruction = 0;
  Address thread = 0; // the base of %fs
};

/// The bytes that an SSE, AVX or AVX-512 instruction accesses, taking them for a whole vector. None
/// for other instructions, and where `code` ends too soon.
std::optional<Range> vector_operand_of(std::span<const std::uint8_t> code,
                                       const Registers &registers);

} // namespace reqsan
