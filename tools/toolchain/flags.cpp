#include "toolchain/flags.h"

#include "toolchain/build_config.h"
#include "toolchain/installation.h"

#include <algorithm>

namespace reqsan::tools {
namespace {

// One word where possible, since build systems reorder flags and drop repeated ones.
Words for_linker(const Words &words) {
  const auto has_comma = [](const std::string &word) {
    return word.find(',') != std::string::npos;
  };
  if (std::ranges::none_of(words, has_comma)) {
    std::string joined = "-Wl";
    for (const std::string &word : words) joined += ',' + word;
    return {joined};
  }
  Words flags;
  for (const std::string &word : words) flags.insert(flags.end(), {"-Xlinker", word});
  return flags;
}

// Hiding the path from the compiler driver also keeps a preceding "-x c" from applying to it.
Words always_link(const std::string &library) {
  return for_linker({"--push-state", "--no-as-needed", library, "--pop-state"});
}

// Each flag is one word, and has a path that holds wherever the build goes. See
// pass/rule_files.h for why the file poses as a library.
Words rule_file_flags(const std::string &kind, const std::string &file, FlagUse use) {
  const std::string path = std::filesystem::absolute(file);
  Words flags = {"-Xclang=--dependent-lib=reqsan-" + kind + "=" + percent_encoded(path)};
  // Clang reads this one itself, so it cannot be encoded.
  if (use == FlagUse::Run || is_plain_word(path))
    flags.push_back("-Xclang=-fdepfile-entry=" + path);
  return flags;
}

} // namespace

Words instrumentation_flags(const ExtraChecks &extra_checks, FlagUse use) {
  Words flags = {
      "-fpass-plugin=" + plugin_path().string(),
      "-Xclang=-fsanitize-address-use-after-scope", // lifetime markers, also at -O0
      "-fno-discard-value-names",                   // the names of variables, also without -g
      "-D__REQSAN__",
      "-I" + include_path().string(),
  };
  // An attribute on every function, since Clang parses -mllvm options before it loads the plugin.
  if (extra_checks.accesses)
    flags.insert(flags.end(), {"-Xclang=-default-function-attr", "-Xclang=reqsan-accesses"});
  for (const std::string &file : extra_checks.contracts_files)
    flags = concatenate({flags, rule_file_flags("contracts", file, use)});
  for (const std::string &file : extra_checks.ignore_lists)
    flags = concatenate({flags, rule_file_flags("ignorelist", file, use)});
  return without_unused_warnings(flags);
}

Words runtime_link_flags() {
  return concatenate(
      {for_linker({"-rpath", runtime_path().parent_path()}), always_link(link_twin_path())});
}

Words keep_mpi_flags() {
  if (*build::kMpiRunPath == '\0') return always_link(build::kMpiLibrary);
  // Such an MPI's compilers may link against an older C library than the runtime's, as conda's do.
  return concatenate({for_linker({"-rpath", build::kMpiRunPath, "--allow-shlib-undefined"}),
                      always_link(build::kMpiLibrary)});
}

Words without_unused_warnings(const Words &flags) {
  return concatenate({{"--start-no-unused-arguments"}, flags, {"--end-no-unused-arguments"}});
}

} // namespace reqsan::tools
