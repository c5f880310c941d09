// Stacks as the source has them. The runtime and the tools show them alike.
#pragma once

#include <cstdint>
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

/// Cuts off the callers of main, and the C library's outermost frames.
void drop_start_up_frames(Trace &trace);

/// "??" where it is unknown.
std::string function_of(const SourceFrame &frame);

/// Such as "barrier.c:11", or the module and offset.
std::string place_of(const SourceFrame &frame);

/// Such as "#0 start_barrier barrier.c:11". They are not yet printable.
std::vector<std::string> lines_of(const Trace &trace, bool folds_recursion);

} // namespace reqsan::report
