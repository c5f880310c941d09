// An Invocation says how a job was started, so that a reader can find the test that it belongs to.
#pragma once

#include <compare>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace reqsan::merge {

/// Texts are empty where unknown.
struct Invocation {
  std::string launch{};  // the launcher's command line
  std::string command{}; // the rank's own
  std::string folder{};
  std::string test{};

  auto operator<=>(const Invocation &) const = default;

  [[nodiscard]] bool empty() const { return launch.empty() && command.empty() && test.empty(); }

  /// Takes from `other` what is unknown here.
  void fill_from(const Invocation &other);

  /// Returns a text such as "mpiexec -n 2 ./app (in /src/tests, test test_halo)".
  [[nodiscard]] std::string text() const;
};

/// An InvocationList keeps the first few of the jobs that share a defect or a gap. Jobs that were
/// started alike count once.
class InvocationList {
public:
  void add(const Invocation &invocation);

  [[nodiscard]] const std::vector<Invocation> &named() const { return named_; }
  [[nodiscard]] std::int64_t others() const { return std::ssize(seen_) - std::ssize(named_); }

private:
  std::vector<Invocation> named_;
  std::set<std::size_t> seen_; // hashes, since command lines can be long
};

} // namespace reqsan::merge
