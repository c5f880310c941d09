#include "inspect/unwinder.h"

#include "inspect/held_thread.h"
#include "inspect/symbols.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <stdexcept>

#include <elfutils/libdwfl.h>

namespace reqsan::tools {
namespace {

constexpr std::size_t kMostFrames = 1024;

using Addresses = std::vector<std::uint64_t>;
using Process = std::unique_ptr<Dwfl, decltype(&dwfl_end)>;

Process open_process(int pid) {
  static constexpr Dwfl_Callbacks kCallbacks{dwfl_linux_proc_find_elf, dwfl_standard_find_debuginfo,
                                             nullptr, nullptr};
  unsetenv("DEBUGINFOD_URLS"); // libdw would ask a server while a thread is held
  Process process(dwfl_begin(&kCallbacks), dwfl_end);
  if (!process || dwfl_linux_proc_report(process.get(), pid) != 0 ||
      dwfl_report_end(process.get(), nullptr, nullptr) != 0 ||
      dwfl_linux_proc_attach(process.get(), pid, /*assume_ptrace_stopped=*/true) != 0)
    throw std::runtime_error("its mappings cannot be read");
  return process;
}

int add_address(Dwfl_Frame *frame, void *list) {
  auto &addresses = *static_cast<Addresses *>(list);
  Dwarf_Addr address = 0;
  bool is_interrupted = false;
  if (!dwfl_frame_pc(frame, &address, &is_interrupted)) return DWARF_CB_ABORT;
  addresses.push_back(is_interrupted ? address : address - 1);
  return addresses.size() < kMostFrames ? DWARF_CB_OK : DWARF_CB_ABORT;
}

Addresses unwind(Dwfl *process, int thread) {
  Addresses addresses;
  const HeldThread held(thread);
  if (!held.has_ended()) dwfl_getthread_frames(process, thread, add_address, &addresses);
  return addresses;
}

struct Placement {
  std::string path;
  Dwarf_Addr start = 0;
};

Placement placement_of(Dwfl_Module *module) {
  Dwarf_Addr start = 0;
  const char *path =
      dwfl_module_info(module, nullptr, &start, nullptr, nullptr, nullptr, nullptr, nullptr);
  return {path != nullptr ? path : "", start};
}

/// Ranks that wait in one call are each somewhere else in the library's loop, so the stack begins
/// at the call, unless a callback of the program's is running.
void keep_what_matters(Trace &stack, const std::string &runtime, const std::string &program) {
  const auto is_entry = [&](const SourceFrame &frame) {
    return frame.module == runtime &&
           (frame.function.starts_with("MPI") || frame.function.starts_with("PMPI"));
  };
  const auto first = std::ranges::find_if(
      stack, [&](const SourceFrame &frame) { return is_entry(frame) || frame.module == program; });
  if (first != stack.end() && is_entry(*first)) stack.erase(stack.begin(), first);
  for (SourceFrame &frame : stack)
    if (is_entry(frame)) frame = {frame.function.substr(frame.function.find('M'))};
  std::erase_if(stack, [&](const SourceFrame &frame) { return frame.module == runtime; });
  drop_start_up_frames(stack);
}

} // namespace

void Unwinder::add_stacks(Rank &rank, Address in_runtime, Depth depth) {
  try {
    const Process process = open_process(rank.pid);
    const std::string runtime = placement_of(dwfl_addrmodule(process.get(), in_runtime)).path;
    const std::string program =
        std::filesystem::read_symlink("/proc/" + std::to_string(rank.pid) + "/exe");
    for (Thread &thread : rank.threads) {
      thread.stack = symbolize(process.get(), unwind(process.get(), thread.id));
      if (depth != Depth::FullStacks) keep_what_matters(thread.stack, runtime, program);
    }
  } catch (const std::runtime_error &error) {
    rank.problem = error.what();
  }
}

Trace Unwinder::symbolize(Dwfl *process, const Addresses &addresses) {
  Trace stack;
  for (const std::uint64_t address : addresses) {
    Dwfl_Module *module = dwfl_addrmodule(process, address);
    if (module == nullptr) {
      stack.push_back({.function = "", .offset = address});
      continue;
    }
    const Placement placement = placement_of(module);
    Trace &frames = known_[{placement.path, address - placement.start}];
    if (frames.empty()) frames = frames_at(module, address);
    stack.insert(stack.end(), frames.begin(), frames.end());
  }
  return stack;
}

} // namespace reqsan::tools
