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

/// A copy of the tree may have kept only the .so files.
std::filesystem::path twin_or_itself(const std::filesystem::path &library, const char *extension) {
  const auto twin = std::filesystem::path(library).replace_extension(extension);
  return std::filesystem::exists(twin) ? twin : library;
}

} // namespace

std::string version_line() {
  const std::string llvm = build::kLlvmMajorVersion;
  return std::string("ReqSan ") + build::kVersion + " (" +
         (llvm.empty() ? "no plugin" : "LLVM " + llvm) + ", " + build::kMpiName + ")";
}

void require_plugin() {
  if (*build::kLlvmMajorVersion == '\0')
    throw std::runtime_error(
        "this ReqSan was built with REQSAN_PLUGIN=OFF. Build with MPI's own wrapper, "
        "and add 'reqsan flags --link' or use 'reqsan run'.");
}

std::filesystem::path plugin_path() {
  require_plugin();
  return library_path("reqsan-pass.so");
}

std::filesystem::path plugin_path_without_suffix() { return twin_or_itself(plugin_path(), ""); }

std::filesystem::path runtime_path() {
  return library_path(std::string("libreqsan-") + build::kMpiName + ".so");
}

std::filesystem::path link_stub_path() { return twin_or_itself(runtime_path(), ".link"); }

std::filesystem::path include_path() { return prefix() / "include"; }

} // namespace reqsan::tools
