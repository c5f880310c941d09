// Takes the place of both MPI and report/, so that core/ is tested alone.
#pragma once

#include "core/finding.h"
#include "core/lifecycle.h"

#include <deque>
#include <functional>

#include <gtest/gtest.h>

namespace reqsan::test {

class CoreTest : public testing::Test {
public:
  static inline std::vector<core::Finding> findings;
  /// What the library answers about an abandoned operation.
  static inline bool abandoned_are_pending = true;
  /// This runs in the middle of each verdict.
  static inline std::function<void()> at_finding;

protected:
  void SetUp() override;
  void TearDown() override;

  /// With an origin of its own, and not yet posted.
  core::Operation &make(const core::Footprint &footprint, bool writes = true);
  core::Operation &post(const core::Footprint &footprint, bool writes = true);
  core::Operation &post(Range bytes, bool writes = true) {
    return post(core::Footprint(bytes), writes);
  }
  const Stack *new_stack() { return &stacks_.emplace_back(); }

  /// As the runtime's entry points do it.
  void kill(Range object, core::Cause cause = core::Cause::Return);

private:
  std::deque<Stack> stacks_;
  std::vector<core::OperationPointer<core::Operation>> operations_;
};

} // namespace reqsan::test
