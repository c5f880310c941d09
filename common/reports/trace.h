// Stacks as the source has them. The runtime and the tools show them alike.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace reqsan::report {

/// Texts are empty, and the line is 0, where unknown.
struct SourceFrame {
  std::string function;
  std::string file{};
  int line = 0;
  std::string module{};
  std::uintptr_t offset = 0; // in the module

  [[nodiscard]] bool is_in_c_library() const { return module.ends_with("/libc.so.6"); }
  bool operator==(const SourceFrame &) const = default;
};

/// From the innermost frame outwards, inlined ones included.
using Trace = std::vector<SourceFrame>;

/// The name that the source has for the procedure of this frame, whatever its language.
std::string source_name_of(const SourceFrame &frame);

/// Such libraries change with updates of the system, and are not the user's to mend.
bool is_in_system_library(const SourceFrame &frame);

/// From the innermost frame that is not of the C, C++ or Fortran library. All, if there is none.
std::span<const SourceFrame> without_language_frames(std::span<const SourceFrame> frames);

/// Cuts off the callers of main, and the C library's outermost frames.
void drop_start_up_frames(Trace &trace);

/// "??" where it is unknown.
std::string function_of(const SourceFrame &frame);

/// Such as "barrier.c:11", or the module and offset.
std::string place_of(const SourceFrame &frame);

/// Such as "#0 start_barrier barrier.c:11". They are not yet printable.
std::vector<std::string> lines_of(const Trace &trace, bool folds_recursion);

} // namespace reqsan::report
