#include "inspect/held_thread.h"

#include "inspect/proc_files.h"

#include <chrono>
#include <stdexcept>
#include <system_error>
#include <thread>

#include <sys/ptrace.h>
#include <sys/wait.h>

namespace reqsan::tools {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kPatience = 5s;
constexpr auto kPause = 200us;

} // namespace

HeldThread::HeldThread(int id) : id_(id) {
  seize();
  if (!has_ended_) await_stop();
}

HeldThread::~HeldThread() {
  if (!has_ended_) ptrace(PTRACE_DETACH, id_, nullptr, signal_);
}

// A launcher may start several copies of this command on one host, which then take turns.
void HeldThread::seize() {
  constexpr int kTriesWithNoTracer = 10;
  const auto deadline = Clock::now() + kPatience;
  for (int tries = 0; ptrace(PTRACE_SEIZE, id_, nullptr, nullptr) != 0;
       std::this_thread::sleep_for(kPause)) {
    const int error = errno;
    const std::vector<long> tracer = status_of(id_, "TracerPid");
    has_ended_ = error == ESRCH || status_of(id_, "VmSize").empty() || tracer.empty();
    if (has_ended_) return;
    const Words name = proc_lines(static_cast<int>(tracer[0]), "comm");
    if (name.empty() && ++tries == kTriesWithNoTracer)
      throw std::system_error(error, std::generic_category(), "ptrace is refused");
    if (!name.empty() && (!name[0].starts_with("reqsan") || Clock::now() > deadline))
      throw std::runtime_error(name[0] + " (pid " + std::to_string(tracer[0]) + ") is attached");
  }
}

void HeldThread::await_stop() {
  ptrace(PTRACE_INTERRUPT, id_, nullptr, nullptr);
  const auto deadline = Clock::now() + kPatience;
  int status = 0;
  pid_t result = 0;
  while ((result = waitpid(id_, &status, __WALL | WNOHANG)) == 0) {
    if (Clock::now() > deadline)
      throw std::runtime_error("it is stuck in the kernel, perhaps on a file system");
    std::this_thread::sleep_for(kPause);
  }
  has_ended_ = result < 0 || !WIFSTOPPED(status);
  const bool is_event = static_cast<unsigned>(status) >> 16U != 0;
  if (!has_ended_ && !is_event) signal_ = WSTOPSIG(status);
}

} // namespace reqsan::tools
