#pragma once

#include "mpi/requests/proxies.h"

#include <algorithm>

namespace reqsan::mpi {

/// The requests that a call is given, one or many. While a RequestArray lives, the program's array
/// holds the library's own handles, and the RequestArray remembers what the program had there.
class RequestArray {
public:
  explicit RequestArray(const Call &call) {
    const bool is_single = call.has(Parameter::request);
    auto *handles =
        call.get<MPI_Request *>(is_single ? Parameter::request : Parameter::array_of_requests);
    const Word count = is_single ? 1 : call[Parameter::count];
    if (handles == nullptr || count <= 0) return;
    now_ = {handles, static_cast<std::size_t>(count)};
    if (now_.size() > few_.size())
      before_ = static_cast<MPI_Request *>(memory::allocate(now_.size_bytes()));
    // For the usual few requests, memcpy would cost more than the rest of the constructor.
    if (now_.size() <= 4)
      for (std::size_t i = 0; i < 4 && i < now_.size(); ++i) before_[i] = now_[i];
    else
      std::ranges::copy(now_, before_);
    if (!proxies_exist.load(std::memory_order_relaxed)) return;
    for (MPI_Request &handle : now_) {
      const MPI_Request real = real_handle(handle);
      swapped_ = swapped_ || real != handle;
      handle = real;
    }
  }
  RequestArray(const RequestArray &) = delete;
  RequestArray &operator=(const RequestArray &) = delete;
  ~RequestArray() {
    swap_back();
    if (before_ != few_.data()) memory::release(before_, now_.size_bytes());
  }

  [[nodiscard]] std::size_t size() const { return now_.size(); }
  [[nodiscard]] MPI_Request before(std::size_t index) const { return before_[index]; }
  [[nodiscard]] bool was_freed(std::size_t index) const { return now_[index] == MPI_REQUEST_NULL; }

  /// The library's handle, as the call has left it.
  [[nodiscard]] MPI_Request now(std::size_t index) const { return now_[index]; }

  /// Gives the program this handle in place of the one that it had.
  void replace(std::size_t index, MPI_Request handle) const {
    before_[index] = now_[index] = handle;
  }

  void swap_back() const {
    if (!swapped_) return;
    for (std::size_t i = 0; i < size(); ++i)
      if (!was_freed(i)) now_[i] = before_[i];
  }

private:
  std::span<MPI_Request> now_;
  std::array<MPI_Request, 64> few_; // NOLINT(cppcoreguidelines-pro-type-member-init)
  MPI_Request *before_ = few_.data();
  bool swapped_ = false;
};

} // namespace reqsan::mpi
