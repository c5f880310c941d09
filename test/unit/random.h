#pragma once

#include "common/support/range.h"

#include <random>

namespace reqsan::test {

/// Seeded, so that a failure names its round and comes again.
class Random {
public:
  explicit Random(unsigned seed) : engine_(seed) {}

  /// Both ends included.
  Address between(Address lowest, Address highest) {
    return std::uniform_int_distribution<Address>(lowest, highest)(engine_);
  }

private:
  std::mt19937 engine_;
};

} // namespace reqsan::test
