#include "launch/child.h"

#include "common/support/input.h"
#include "common/support/output.h"
#include "launch/program.h"

#include <array>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace reqsan::tools {
namespace {

/// A signal that the caller ignores, as nohup does, would arrive all the same if it were blocked.
sigset_t all_signals() {
  sigset_t all{};
  sigfillset(&all);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    struct sigaction action{};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
      sigdelset(&all, number);
  }
  return all;
}

} // namespace

Child::Child(const std::filesystem::path &file, const Words &command) {
  const sigset_t all = all_signals();
  sigset_t users_mask{};
  sigprocmask(SIG_SETMASK, &all, &users_mask);
  // While SIGCHLD is ignored, a child leaves no exit status.
  const auto users_action = std::signal(SIGCHLD, SIG_DFL);
  const pid_t parent = getpid();

  std::array<int, 2> complaint{};
  pid_ = pipe2(complaint.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL); // the one fatal signal that cannot be passed on
    if (getppid() != parent) raise(SIGKILL);
    std::signal(SIGCHLD, users_action);
    sigprocmask(SIG_SETMASK, &users_mask, nullptr);
    write_all(complaint[1], try_to_become(file, command));
    _exit(CannotRun::kNotExecutable);
  }
  close(complaint[1]);
  const std::string cause = read_all(complaint[0], SIZE_MAX).value_or("");
  close(complaint[0]);
  if (!cause.empty()) throw CannotRun(command.front(), cause);
}

std::optional<siginfo_t> Child::next_signal(std::chrono::milliseconds patience) {
  const sigset_t all = all_signals();
  const timespec time{patience.count() / 1000, patience.count() % 1000 * 1'000'000};
  siginfo_t signal{};
  if (sigtimedwait(&all, &signal, &time) < 0) return std::nullopt;
  if (signal.si_signo != SIGCHLD) return signal;
  reap();
  return std::nullopt;
}

void Child::reap() {
  int status = 0;
  pid_t process = 0;
  while ((process = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0) {
    if (process != pid_) continue;
    if (!WIFSTOPPED(status)) status_ = status;
    // A shell waits for its job to stop. But whoever sent SIGSTOP may wake the child alone.
    if (WIFSTOPPED(status) && WSTOPSIG(status) != SIGSTOP) raise(SIGSTOP);
  }
  has_any_process_ = process == 0;
}

void Child::pass_on(const siginfo_t &signal) const {
  if (!status_ && !is_from_terminal(signal) && signal.si_pid != pid_) kill(pid_, signal.si_signo);
}

bool is_from_terminal(const siginfo_t &signal) {
  const int number = signal.si_signo;
  return signal.si_code == SI_KERNEL &&
         (number == SIGINT || number == SIGQUIT || number == SIGTSTP || number == SIGTTIN ||
          number == SIGTTOU || number == SIGWINCH);
}

} // namespace reqsan::tools
