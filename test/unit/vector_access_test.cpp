// The encodings are the assembler's.
#include "platform/arch/x86_64/vector_access.h"

#include <gtest/gtest.h>

namespace reqsan::test {
namespace {

using Code = std::span<const std::uint8_t>;

// Puts an instruction among the constants, and gives its bytes.
#define ASSEMBLED(instruction)                                                                     \
  [] {                                                                                             \
    const std::uint8_t *begin = nullptr;                                                           \
    const std::uint8_t *end = nullptr;                                                             \
    asm(".pushsection .rodata\n1: " instruction "\n2: .popsection\n"                               \
        "lea 1b(%%rip), %0\nlea 2b(%%rip), %1"                                                     \
        : "=r"(begin), "=r"(end));                                                                 \
    return Code(begin, end);                                                                       \
  }()

constexpr Address kInstruction = 0x700000;
constexpr Address kThread = 0x900000;

/// Register n holds 0x1000 * (n + 1).
std::optional<Range> operand_of(Code code) {
  Registers registers{.instruction = kInstruction, .thread = kThread};
  Address value = 0;
  for (Address &general : registers.general) general = value += 0x1000;
  return vector_operand_of(code, registers);
}

Range bytes(Address begin, Address size) { return {begin, begin + size}; }

TEST(VectorAccess, FollowsEachWayToAddress) {
  EXPECT_EQ(operand_of(ASSEMBLED("movaps (%%rdi), %%xmm0")), bytes(0x8000, 16));
  EXPECT_EQ(operand_of(ASSEMBLED("movdqa %%xmm9, -8(%%r13)")), bytes(0xe000 - 8, 16));
  EXPECT_EQ(operand_of(ASSEMBLED("addpd 0x204(%%rsp), %%xmm1")), bytes(0x5204, 16));
  EXPECT_EQ(operand_of(ASSEMBLED("pmulld 4(%%rax,%%r12,8), %%xmm1")), bytes(0x69004, 16));
  EXPECT_EQ(operand_of(ASSEMBLED("movapd 4(,%%rcx,2), %%xmm1")), bytes(0x4004, 16));
  EXPECT_EQ(operand_of(ASSEMBLED("movaps %%fs:-24, %%xmm0")), bytes(kThread - 24, 16));
  const Code shuffle = ASSEMBLED("pshufd $1, 0x30(%%rip), %%xmm0");
  EXPECT_EQ(operand_of(shuffle), bytes(kInstruction + std::ssize(shuffle) + 0x30, 16));
}

TEST(VectorAccess, KnowsTheWiderVectors) {
  EXPECT_EQ(operand_of(ASSEMBLED("vmovaps 8(%%rsi), %%xmm0")), bytes(0x7008, 16));
  EXPECT_EQ(operand_of(ASSEMBLED("vmovapd %%ymm0, (%%r8,%%r9)")), bytes(0x13000, 32));
  EXPECT_EQ(operand_of(ASSEMBLED("vmovaps -128(%%r10), %%zmm20")), bytes(0xb000 - 128, 64));
}

TEST(VectorAccess, LeavesOtherInstructionsAlone) {
  EXPECT_EQ(operand_of(ASSEMBLED("mov (%%rdi), %%rax")), std::nullopt);
  EXPECT_EQ(operand_of(ASSEMBLED("movzbl (%%rdi), %%eax")), std::nullopt);
  EXPECT_EQ(operand_of(ASSEMBLED("movaps %%xmm1, %%xmm0")), std::nullopt);
  EXPECT_EQ(operand_of(ASSEMBLED("movaps 0x200(%%rdi), %%xmm0").first(5)), std::nullopt);
}

} // namespace
} // namespace reqsan::test
