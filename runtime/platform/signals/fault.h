// What the kernel and the registers tell of a fatal signal.
#pragma once

#include "common/support/range.h"

#include <csignal>
#include <optional>
#include <vector>

#include <ucontext.h>

namespace reqsan {

enum class FaultCause : std::uint8_t {
  Unmapped,
  Protected,
  StackExhausted,
  Misaligned,
  NoAddress, // a general protection fault
  NoBacking, // a mapped page that its file or device cannot provide
  Instruction,
  IntegerDivision,
  FloatingPoint,
  Raised, // by this process
  Sent,   // by another process
};

enum class Access : std::uint8_t { Unknown, Read, Write, Execute };

struct Fault {
  int number = 0;
  FaultCause cause = FaultCause::NoAddress;
  Access access = Access::Unknown;
  std::optional<Address> address{};
  Address alignment = 0; // the alignment that a misaligned access needs
  int sender = 0;
  /// These return addresses go outwards. The first is one past the faulting instruction's start.
  std::vector<Address> stack{};
};

/// Describes the fault as far as the signal alone tells.
Fault fault_from(const siginfo_t &signal);

/// Adds what the stack and the instruction show. This function may itself fault.
void examine(Fault &fault, const ucontext_t &context);

} // namespace reqsan
