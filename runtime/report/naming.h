// How reports speak of objects and operations.
#pragma once

#include "common/reports/report.h"
#include "core/finding.h"

namespace reqsan::report {

std::string byte_count(Address count);

/// Returns text such as "'token' (4 bytes, barrier.c:8)", which starts in lower case.
std::string introduce(const core::Object &object);

/// Returns text such as "'token'", or "the temporary".
std::string refer_to(const core::Object &object);

struct DeathWords {
  std::string event;   // such as "'token' (4 bytes, barrier.c:8) died when start_barrier returned"
  std::string warning; // such as "'token' goes out of scope", for a hint
};
DeathWords words_for(const core::Death &death);

std::optional<ObjectReport> describe(const core::Object &object);

/// Pointers into `object` are shown by its name.
OperationReport describe(const core::Evidence &evidence, const core::Object &object,
                         const char *label);

/// The function whose own frame holds this return address.
std::string function_of_frame(Address return_address);

} // namespace reqsan::report
