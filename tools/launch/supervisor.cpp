#include "launch/supervisor.h"

#include "common/job/activation_file.h"
#include "common/reports/report.h"
#include "common/support/input.h"
#include "common/support/text.h"
#include "launch/child.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <iostream>
#include <system_error>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace reqsan::tools {
namespace {

// Descendants reach the activation file by name, since scripts and Python close the descriptors
// that they inherit.
int offer_activation_file() {
  const int activation_file = memfd_create(kActivationFileName, MFD_CLOEXEC);
  if (activation_file < 0) throw std::system_error(errno, std::generic_category(), "memfd_create");
  const auto path =
      std::filesystem::canonical("/proc/self") / "fd" / std::to_string(activation_file);
  setenv(kActivationFileVariable, path.c_str(), 1);
  return activation_file;
}

[[noreturn]] void end_by_signal(int number) {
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
  find_activation_file(); // that of another 'reqsan run' around this one
  const int activation_file = offer_activation_file();
  Child child(file, command);
  while (!child.status())
    if (const auto signal = child.next_signal(std::chrono::hours(1))) child.pass_on(*signal);

  const std::string news = read_all(activation_file, SIZE_MAX).value_or("");
  std::ranges::for_each(news, write_to_activation_file);
  if (news.empty()) warn_of_no_check(command.front());
  const int status = child.status().value_or(0);
  if (WIFSIGNALED(status)) end_by_signal(WTERMSIG(status));
  const auto crash = std::ranges::find_if(news, [](char byte) { return byte < NSIG; });
  if (crash != news.end()) end_by_signal(*crash);
  const bool had_error = news.find(kRankHadError) != std::string::npos;
  std::exit(had_error ? report::kErrorExitCode : WEXITSTATUS(status));
}

} // namespace reqsan::tools
