// This file reads the sanitizers' ignore lists, as users really type them.
#pragma once

#include <llvm/IR/Function.h>

#include <functional>
#include <string>
#include <vector>

namespace reqsan::pass {

/// LLVM's own reader is not used. It passes over in silence what it takes to be for another tool,
/// and before LLVM 21 it cannot tell which of two entries came last, as `=sanitize` needs.
class IgnoreList {
public:
  enum class Subject : std::uint8_t { Function, Source, MainFile };

  struct Entry {
    Subject subject;
    std::function<bool(llvm::StringRef)> matches;
    char first_sign; // of the pattern
    bool ignores;    // false for =sanitize
  };

  /// Each mistake is a compile error. A line that can have no effect gets a warning, since another
  /// sanitizer may share the file.
  void read_file(const std::string &path, llvm::Module &module);

  /// The last entry for the function decides, or else the last one for its files.
  [[nodiscard]] bool ignores(const llvm::Function &function) const;

private:
  std::vector<Entry> entries_;
};

} // namespace reqsan::pass
