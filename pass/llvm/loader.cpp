// This is reqsan-pass.so, the file that users name. It refers to no symbol of LLVM, so it loads
// into any compiler, and opens the real plugin only in the one that the plugin was built for.
#include <dlfcn.h>

#include <array>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

/// PluginInfo repeats the start of llvm::PassPluginLibraryInfo, whose header refers to symbols of
/// LLVM.
struct PluginInfo {
  std::uint32_t api_version;
  const char *name;
  const char *version;
  void (*register_callbacks)(void *pass_builder);
};

/// No LLVM accepts API version 0, so the host ends with an ordinary error.
constexpr PluginInfo kRefusal{0, "ReqSan", "", nullptr};

bool host_is_supported() {
  using GetVersion = void(unsigned *major, unsigned *minor, unsigned *patch);
  auto *get_version = reinterpret_cast<GetVersion *>(dlsym(RTLD_DEFAULT, "LLVMGetVersion"));
  std::string host = "an LLVM older than 16";
  if (get_version != nullptr) {
    unsigned major = 0;
    unsigned minor = 0;
    unsigned patch = 0;
    get_version(&major, &minor, &patch);
    if (major == REQSAN_LLVM_MAJOR) return true;
    host = "LLVM " + std::to_string(major);
  }
  std::fprintf(stderr,
               "ReqSan: error: this plugin was built for LLVM %d, but the compiler uses %s. "
               "Compile with clang-%d.\n",
               REQSAN_LLVM_MAJOR, host.c_str(), REQSAN_LLVM_MAJOR);
  return false;
}

/// Returns the directory that really holds this file, whatever link it was loaded through.
std::string own_directory() {
  Dl_info self{};
  std::array<char, PATH_MAX> buffer{};
  if (dladdr(&kRefusal, &self) == 0 || realpath(self.dli_fname, buffer.data()) == nullptr)
    return {};
  const std::string path = buffer.data();
  return path.substr(0, path.rfind('/') + 1);
}

} // namespace

// The host takes the info by value, which on x86-64 means that it passes the place for it. That
// is spelt out here, because the size of the place depends on the host's version.
extern "C" [[gnu::visibility("default")]] PluginInfo *llvmGetPassPluginInfo(PluginInfo *result) {
  *result = kRefusal;
  if (!host_is_supported()) return result;
  void *plugin = dlopen((own_directory() + REQSAN_PLUGIN_FILE).c_str(), RTLD_NOW | RTLD_LOCAL);
  void *entry = plugin == nullptr ? nullptr : dlsym(plugin, "llvmGetPassPluginInfo");
  if (entry == nullptr) {
    std::fprintf(stderr, "ReqSan: error: cannot load the second half of the plugin: %s\n",
                 dlerror());
    return result;
  }
  return reinterpret_cast<PluginInfo *(*)(PluginInfo *)>(entry)(result);
}
