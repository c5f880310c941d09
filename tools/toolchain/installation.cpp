#include "toolchain/installation.h"

#include "toolchain/build_config.h"

#include <stdexcept>
#include <string>

namespace reqsan::tools {
namespace {

std::filesystem::path prefix() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

std::filesystem::path library_path(const std::string &name) {
  // An installed tree has a folder for each MPI, and a build folder does not.
  const auto installed = prefix() / "lib" / "reqsan" / build::kMpiName;
  auto path = (std::filesystem::exists(installed) ? installed : prefix() / "lib") / name;
  if (!std::filesystem::exists(path))
    throw std::runtime_error(path.string() + " is missing. Keep ReqSan's bin and lib folders side "
                                             "by side, and link to a command rather than copy it.");
  return path;
}

} // namespace

std::string version() { return build::kVersion; }

std::string llvm_version() { return build::kLlvmMajorVersion; }

std::string version_line() {
  const std::string llvm = llvm_version();
  return "ReqSan " + version() + " (" + (llvm.empty() ? "no plugin" : "LLVM " + llvm) + ", " +
         build::kMpiName + ")";
}

void require_plugin() {
  if (llvm_version().empty())
    throw std::runtime_error(
        "this ReqSan was built with REQSAN_PLUGIN=OFF. Build with MPI's own wrapper, "
        "and add 'reqsan flags --link' or use 'reqsan run'.");
}

std::filesystem::path plugin_path() {
  require_plugin();
  return library_path("reqsan-pass.so");
}

std::filesystem::path plugin_path_without_suffix() {
  std::filesystem::path link = plugin_path().replace_extension();
  if (!std::filesystem::exists(link)) return plugin_path();
  return link;
}

std::filesystem::path runtime_path() {
  return library_path(std::string("libreqsan-") + build::kMpiName + ".so");
}

std::filesystem::path link_stub_path() {
  std::filesystem::path stub = runtime_path().replace_extension(".link");
  if (!std::filesystem::exists(stub)) return runtime_path();
  return stub;
}

std::filesystem::path include_path() { return prefix() / "include"; }

} // namespace reqsan::tools
