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

/// Returns the bytes that an SSE, AVX or AVX-512 instruction accesses, assuming a whole vector. The
/// result is empty for other instructions, and if `code` ends too soon.
std::optional<Range> vector_operand_of(std::span<const std::uint8_t> code,
                                       const Registers &registers);

} // namespace reqsan
