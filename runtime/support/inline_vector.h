#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace reqsan {

/// Room for at most N items, of which only those in use are ever initialised.
template <typename T, std::size_t N> class InlineVector {
public:
  InlineVector() {} // NOLINT(modernize-use-equals-default): the union has no default constructor
  InlineVector(const InlineVector &) = delete;
  InlineVector &operator=(const InlineVector &) = delete;
  ~InlineVector() { std::destroy_n(items_, size_); }

  /// There is room.
  T &push_back(T item) { return *std::construct_at(&items_[size_++], std::move(item)); }

  [[nodiscard]] std::span<T> items() { return {items_, size_}; }
  [[nodiscard]] std::span<const T> items() const { return {items_, size_}; }

private:
  std::size_t size_ = 0;
  union {
    T items_[N];
  };
};

} // namespace reqsan
