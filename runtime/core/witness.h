#pragma once

#include <cstdint>

namespace reqsan::core {

/// A number in memory, and the value that it had. While that is unchanged, so is what it stands
/// for.
class Witness {
public:
  /// This witness always holds.
  Witness() = default;
  explicit Witness(const void *place) : place_(static_cast<const Number *>(place)), value_(now()) {}

  static Witness never() {
    Witness witness;
    witness.value_ = 1;
    return witness;
  }

  [[gnu::always_inline]] [[nodiscard]] bool holds() const { return now() == value_; }

private:
  using Number = std::uint32_t __attribute__((may_alias));
  static constexpr std::uint32_t kZero = 0;

  [[gnu::no_sanitize("address", "thread")]] [[nodiscard]] std::uint32_t now() const {
    return *place_;
  }

  const Number *place_ = &kZero;
  std::uint32_t value_ = 0;
};

} // namespace reqsan::core
