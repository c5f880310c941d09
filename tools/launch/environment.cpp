#include "launch/environment.h"

#include "common/job/preload.h"
#include "toolchain/process.h"

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace reqsan::tools {
namespace {

void prepend(const std::string &variable, const std::string &item) {
  const std::string users = value_of(variable);
  setenv(variable.c_str(), (users.empty() ? item : item + ':' + users).c_str(), 1);
}

// take_back_additions takes the item out again.
void put_first(const std::string &variable, const std::string &item) {
  prepend(variable, item);
  setenv((kAddedToPrefix + variable).c_str(), item.c_str(), 1);
}

// The dynamic linker has no way of quoting.
void refuse_if_it_holds(const std::string &runtime, const std::string &text) {
  if (runtime.find(text) == std::string::npos) return;
  throw std::runtime_error("the dynamic linker cannot preload '" + runtime + "', because of the '" +
                           text + "' in it. Move ReqSan to a folder with a plainer name.");
}

} // namespace

void preload(const std::filesystem::path &runtime) {
  // Under another 'reqsan run', this one takes over, and may bring another runtime.
  take_back_additions();

  for (const char *special : {":", "$ORIGIN", "$LIB", "$PLATFORM", "${"})
    refuse_if_it_holds(runtime, special);
  if (runtime.string().find(' ') == std::string::npos) {
    put_first("LD_PRELOAD", runtime);
  } else {
    // Spaces part the items of LD_PRELOAD. In the search path they do not, but semicolons do.
    refuse_if_it_holds(runtime, ";");
    put_first("LD_LIBRARY_PATH", runtime.parent_path());
    put_first("LD_PRELOAD", runtime.filename());
  }
  // A shared ASan refuses to come second, lest its functions be hidden. The runtime passes every
  // call on. Behind a script it must come second, since a script may start any program.
  put_first("ASAN_OPTIONS", "verify_asan_link_order=0");
}

void preload_asan(const std::string &library) {
  prepend("LD_PRELOAD", library);
  setenv(kAsanVariable, library.c_str(), 1);
}

} // namespace reqsan::tools
