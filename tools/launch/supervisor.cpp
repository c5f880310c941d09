#include "launch/supervisor.h"

#include "launch/program.h"
#include "os/preload.h"
#include "support/text.h"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <system_error>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace reqsan::tools {
namespace {

int checked(int result, const char *call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

// Descendants reach it by name, since scripts and Python close the descriptors that they inherit.
int offer_receipt() {
  const int receipt = checked(memfd_create(os::kReceiptName, MFD_CLOEXEC), "memfd_create");
  const auto path = std::filesystem::canonical("/proc/self") / "fd" / std::to_string(receipt);
  setenv(os::kReceiptVariable, path.c_str(), 1);
  return receipt;
}

bool is_signed(int receipt) { return lseek(receipt, 0, SEEK_END) > 0; }

// The terminal signals its whole process group, and so the child has this one already.
bool is_from_terminal(const siginfo_t &signal) {
  const int number = signal.si_signo;
  return signal.si_code == SI_KERNEL &&
         (number == SIGINT || number == SIGQUIT || number == SIGTSTP || number == SIGTTIN ||
          number == SIGTTOU || number == SIGWINCH);
}

int forward_signals_until_end(pid_t child, const sigset_t &blocked) {
  for (;;) {
    siginfo_t signal{};
    if (sigwaitinfo(&blocked, &signal) < 0) continue;
    if (signal.si_signo != SIGCHLD) {
      if (!is_from_terminal(signal) && signal.si_pid != child) kill(child, signal.si_signo);
      continue;
    }
    int status = 0;
    if (checked(waitpid(child, &status, WNOHANG | WUNTRACED), "waitpid") == 0) continue;
    if (!WIFSTOPPED(status)) return status;
    // A shell waits for its job to stop. But whoever sent SIGSTOP may wake the child alone.
    if (WSTOPSIG(status) != SIGSTOP) raise(SIGSTOP);
  }
}

[[noreturn]] void end_like(int status) {
  if (WIFEXITED(status)) std::exit(WEXITSTATUS(status));
  const int number = WTERMSIG(status);
  prctl(PR_SET_DUMPABLE, 0); // a core file of this process would replace the program's
  std::signal(number, SIG_DFL);
  sigset_t only{};
  sigemptyset(&only);
  sigaddset(&only, number);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  raise(number);
  std::_Exit(128 + number);
}

void warn_of_no_check(const std::string &name) {
  std::cerr << "reqsan: warning: nothing was checked: neither '" + printable(name) +
                   "' nor a process under it initialised MPI through ReqSan. If it uses MPI, see "
                   "that it links the shared MPI library and that LD_PRELOAD reaches it, or put "
                   "'reqsan run' just before the MPI program.\n";
}

} // namespace

void supervise(const std::filesystem::path &file, const Words &command) {
  const int receipt = offer_receipt();
  sigset_t all{};
  sigset_t users_mask{};
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &users_mask);
  // While SIGCHLD is ignored, a child leaves no exit status.
  const auto users_action = std::signal(SIGCHLD, SIG_DFL);

  const pid_t parent = getpid();
  const pid_t child = checked(fork(), "fork");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL); // the one fatal signal that cannot be forwarded
    if (getppid() != parent) raise(SIGKILL);
    std::signal(SIGCHLD, users_action);
    sigprocmask(SIG_SETMASK, &users_mask, nullptr);
    try {
      become_program(file, command);
    } catch (const CannotRun &) {
      [[maybe_unused]] const ssize_t written = write(receipt, "x", 1); // one message is enough
      throw;
    }
  }

  const int status = forward_signals_until_end(child, all);
  if (!is_signed(receipt)) warn_of_no_check(command.front());
  end_like(status);
}

} // namespace reqsan::tools
