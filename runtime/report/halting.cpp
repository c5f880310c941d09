#include "report/halting.h"

#include "common/job/activation_file.h"
#include "common/job/names.h"
#include "common/job/options.h"
#include "common/support/output.h"
#include "platform/signals/debugger.h"
#include "platform/signals/fatal_signals.h"
#include "platform/threads/side_stack.h"
#include "report/job.h"
#include "report/reporter.h"

#include <unistd.h>

namespace reqsan::report {
namespace {

constinit bool halting = false;

} // namespace

void wait_if_asked() {
  if (options.on_error != OnError::Wait) return;
  auto invite = [] {
    const std::string who = rank() ? format("rank %d", rank().value_or(0)) : "this process";
    print_note(format("%s waits for a debugger. On host %s, run: gdb -p %d", who.c_str(),
                      host_name().c_str(), getpid()));
  };
  os::run_on_side_stack(invite);
  os::wait_for_debugger();
}

void offer_to_debugger() {
  if (options.on_error == OnError::Abort) {
    begin_halting();
    flush_stdout();
    os::allow_core_dump();
    os::write_to_receipt(SIGABRT);
    os::abort_past_all_handlers();
  }
  wait_if_asked();
  os::break_into_debugger();
}

void begin_halting() { halting = true; }
bool is_halting() { return halting; }

} // namespace reqsan::report
