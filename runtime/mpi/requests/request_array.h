#pragma once

#include "mpi/requests/request_table.h"

#include <optional>

namespace reqsan::mpi {

/// The requests that a call is given, one or many. The call goes on with a copy of the program's
/// array, which holds the library's own handles in place of proxies.
class Requests {
public:
  /// This is where a few requests are kept. Only as many entries are set as there are requests.
  struct Room {
    static constexpr std::size_t kSize = 64;
    std::array<MPI_Request, kSize> real;
    std::array<Slot *, kSize> slots;
  };

  /// Tells whether the library will look at no request, or refuse the call.
  [[gnu::always_inline]] static bool are_none(const Call &call) {
    return call.has(Parameter::request)
               ? call[Parameter::request] == 0
               : call[Parameter::array_of_requests] == 0 || call[Parameter::count] <= 0;
  }

  /// The call must have some. release() must follow.
  [[gnu::always_inline]] Requests(const Call &call, Room &room) {
    const bool is_single = call.has(Parameter::request);
    Word &argument = call[is_single ? Parameter::request : Parameter::array_of_requests];
    const Word count = is_single ? 1 : call[Parameter::count];
    given_ = from_word<MPI_Request *>(argument);
    size_ = count;
    const bool completes = call.spec().effect == Effect::Completes;
    const bool may_come_again =
        completes &&
        (call.has(Parameter::flag) || call.has(Parameter::index) || call.has(Parameter::outcount));
    if (may_come_again && count > 4 && !requests_need_locks())
      memo_ = take_poll_memo({given_, size_});
    if (memo_ != nullptr) {
      real_ = memo_->real.data();
      slots_ = memo_->slots.data();
    } else {
      translate(count, room);
      if (requests_need_locks()) [[unlikely]]
        leave_out_claimed(count, completes);
    }
    argument = to_word(real_);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  /// The program's handle.
  [[nodiscard]] MPI_Request &given(std::size_t index) const { return given_[index]; }
  /// The library's handle, as the call has left it.
  [[nodiscard]] MPI_Request real(std::size_t index) const { return real_[index]; }

  /// The result is null if ReqSan does not know the request, or another thread has claimed it.
  [[nodiscard]] Record *record(std::size_t index) const {
    const Slot *slot = slot_at(index);
    return slot != nullptr ? slot->record() : nullptr;
  }

  /// Works like record(), but also removes the record from the table.
  [[gnu::always_inline]] Record *take_record(std::size_t index,
                                             bool are_shared = requests_are_shared()) const {
    Slot *slot = slot_at(index);
    if (slot == nullptr) return nullptr;
    if (are_shared || memo_ != nullptr) slots_[index] = nullptr;
    return take_request(*slot, are_shared);
  }

  /// Tells the program that the library has freed this request.
  [[gnu::always_inline]] void give_null(std::size_t index) const {
    given_[index] = MPI_REQUEST_NULL;
    if (memo_ != nullptr) memo_->given[index] = MPI_REQUEST_NULL;
  }

  [[gnu::always_inline]] void release() const {
    if (memo_ != nullptr) {
      memo_->is_in_use = false;
    } else {
      if (has_claims_)
        for (Slot *slot : std::span(slots_, size_))
          if (slot != nullptr) slot->claimant = 0;
      if (size_ > Room::kSize) [[unlikely]]
        memory::release(static_cast<void *>(slots_), size_ * kBytesEach);
    }
  }

private:
  static constexpr std::size_t kBytesEach = sizeof(Slot *) + sizeof(MPI_Request);

  [[gnu::always_inline]] void translate(std::size_t count, Room &room) {
    Slot **found = room.slots.data();
    MPI_Request *real = room.real.data();
    if (count > Room::kSize) [[unlikely]] {
      found = static_cast<Slot **>(memory::allocate(count * kBytesEach));
      real = reinterpret_cast<MPI_Request *>(found + count);
    }
    slots_ = found;
    real_ = real;
    const MPI_Request *given = given_;
    for (std::size_t i = 0; i < count; ++i) {
      const MPI_Request handle = given[i];
      real[i] = real_handle(handle, found[i] = slots.find(handle));
    }
  }

  /// Leaves out the requests that other threads have claimed, and may claim the rest.
  [[gnu::always_inline]] void leave_out_claimed(std::size_t count, bool claims) {
    const std::uint8_t mark = Slot::own_mark();
    has_claims_ = claims;
    for (Slot *&slot : std::span(slots_, count)) {
      if (slot == nullptr) continue;
      const std::uint8_t claimant = slot->claimant;
      if ((claimant == 0 || claimant == mark) && slot->record() != nullptr) [[likely]] {
        if (claims) slot->claimant = mark;
      } else if (Slot &left_out = *std::exchange(slot, nullptr); left_out.has_same_handle_list) {
        drop_same_handle_list(left_out); // this thread's request may be in it
      }
    }
  }

  /// A memo may be older than the slot of a handle.
  [[gnu::always_inline]] [[nodiscard]] Slot *slot_at(std::size_t index) const {
    return slots_[index] == nullptr && memo_ != nullptr ? slots.find(given_[index]) : slots_[index];
  }

  MPI_Request *given_ = nullptr;
  std::size_t size_ = 0;
  MPI_Request *real_ = nullptr;
  Slot **slots_ = nullptr;
  PollMemo *memo_ = nullptr;
  bool has_claims_ = false;
};

/// Releases its Requests itself. There are none if the library will look at none.
class RequestArray {
public:
  explicit RequestArray(const Call &call) {
    if (!Requests::are_none(call)) requests_.emplace(call, room_);
  }
  RequestArray(const RequestArray &) = delete;
  RequestArray &operator=(const RequestArray &) = delete;
  ~RequestArray() {
    if (requests_) requests_->release();
  }

  [[nodiscard]] const std::optional<Requests> &get() const { return requests_; }

private:
  Requests::Room room_; // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::optional<Requests> requests_;
};

} // namespace reqsan::mpi
