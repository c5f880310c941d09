// Most operations are sends and receives of contiguous bytes that are completed before eight more
// are posted, from a loop. Where calls do not overlap, those reuse the records of the round before,
// and pass by the request table and the shards of the buffer index. Whatever else happens to one
// moves it there first. What is defined here is inlined into the entry points.
#pragma once

#include "core/bounds.h"
#include "core/buffer_index.h"
#include "core/checksums.h"
#include "core/tally.h"
#include "core/thread_stacks.h"
#include "mpi/intercept.h"
#include "mpi/requests.h"
#include "os/passed_objects.h"

namespace reqsan::mpi::fast_lane {

constexpr bool posts_for(const CallSpec &spec) {
  return spec.effect == Effect::PostsTransfer && spec.is_plain_transfer;
}

/// MPI_Wait and MPI_Waitall.
constexpr bool waits_for(const CallSpec &spec) {
  return spec.effect == Effect::Completes && !spec.has(Parameter::flag) &&
         !spec.has(Parameter::index) && !spec.has(Parameter::outcount);
}

/// The library has freed this request. False if it is not in the lane.
bool complete(MPI_Request handle, const void *frame);

/// The record of this request if it was in the lane, which it has now left.
Record *take(MPI_Request handle);

std::vector<Record *> take_all();

/// A datatype has been freed, and its handle may come to mean another.
void forget_transfers();

namespace detail {

inline constexpr unsigned kSlots = core::RecentBuffers::kSlots;

struct Transfer {
  const Binding *binding = nullptr;
  Address address = 0;
  Word count = 0;
  MPI_Datatype type{};

  friend bool operator==(const Transfer &, const Transfer &) = default;
};

/// One of the slots of the index's recent buffers. A free one keeps what its last post worked out.
struct alignas(512) Slot {
  Transfer transfer;
  Record *record = nullptr;
  // These repeat what the record says, which is several loads further away.
  Range bytes;
  Range guarded; // the object's bytes, if it has guards
  abi::PassedObject passed{};
  std::size_t passed_count = 0; // SIZE_MAX if the object has to be looked up each time
  os::StackMemo origin;

  [[nodiscard]] bool guards_are_intact() const {
    return guarded.end == 0 ||
           core::guards_are_intact(guarded.begin - Address{abi::kGuardSize}, guarded.end);
  }
  [[nodiscard]] bool has_same_object() const {
    const abi::PassedObjects &now = __reqsan_passed_objects;
    return now.count == passed_count &&
           (passed_count == 0 ||
            (now.entries[0].address == passed.address && now.entries[0].size == passed.size &&
             now.entries[0].info == passed.info));
  }

  [[nodiscard]] core::Buffer &buffer() const {
    return *reinterpret_cast<core::Buffer *>(record + 1);
  }
};

inline constinit std::array<Slot, kSlots> slots{};
inline constinit std::array<MPI_Request, kSlots> handles{};

inline core::RecentBuffers &recent() { return core::buffer_index.recent(); }

inline bool is_open() {
  return !core::calls_may_overlap.load(std::memory_order_relaxed) && !core::any_dead_buffers() &&
         os::LibraryCall::current() == nullptr;
}

/// A bit for the slot among `used` that has this request; 0 if there is none.
inline unsigned slot_with(MPI_Request handle, unsigned used) {
  for (; used != 0; used &= used - 1)
    if (handles[std::countr_zero(used)] == handle) return used & -used;
  return 0;
}

/// Frees a slot if it must, and fills in its record. kSlots if this is no transfer for the lane. If
/// it is out of bounds, the slot is left without its transfer, to be judged in full each time.
unsigned set_up(const Transfer &transfer, const void *frame);

void judge_in_full(unsigned slot);

void post_with_used_handle(unsigned slot, MPI_Request *request);

/// Completes the requests in these slots, which are all still in the lane.
void complete_slots(unsigned chosen, const void *frame);

/// A wait for the requests in these slots has failed or been left, or a callback has moved one.
struct Wait {
  unsigned chosen;
  std::span<const MPI_Request> requests;

  static void sort_out(const void *wait);
};

} // namespace detail

/// False if the call has not been made, because it needs the general way.
template <const Binding &kBinding, typename Buffer, typename Count>
[[gnu::always_inline]] inline bool post(int &result, void *function, const void *frame,
                                        Buffer *address, Count count, MPI_Datatype type, int peer,
                                        int tag, MPI_Comm comm, MPI_Request *request) {
  using namespace detail;
  if (!is_open() || peer == MPI_PROC_NULL) [[unlikely]]
    return false;
  const Transfer transfer{&kBinding, address_of(address), count, type};
  unsigned index = std::countr_zero(~recent().used());
  const auto slot_at = [](unsigned number) -> Slot & { return slots[number % kSlots]; };
  if (index == kSlots || slot_at(index).transfer != transfer ||
      !slot_at(index).origin.still_holds(frame) || !slot_at(index).has_same_object()) [[unlikely]] {
    index = set_up({&kBinding, address_of(address), count, type}, frame);
    if (index == kSlots) return false;
  }
  const Slot &slot = slot_at(index);
  Record &record = *slot.record;
  core::Buffer &buffer = slot.buffer();
  record.posting.arguments[3] = peer;
  record.posting.arguments[4] = tag;
  record.posting.arguments[5] = to_word(comm);
  if (slot.transfer.binding == nullptr || !slot.guards_are_intact() ||
      core::buffer_index.may_have_any_over(slot.bytes)) [[unlikely]] {
    judge_in_full(index);
  } else if (!kBinding.spec.buffers[0].writes) {
    if (core::is_word(buffer))
      buffer.checksum = core::word_in(slot.bytes);
    else
      core::take_checksum(buffer);
  }

  {
    const os::LibraryCall scope(&kBinding);
    result =
        reinterpret_cast<int (*)(Buffer *, Count, MPI_Datatype, int, int, MPI_Comm, MPI_Request *)>(
            function)(address, count, type, peer, tag, comm, request);
  }
  if (result != MPI_SUCCESS || *request == MPI_REQUEST_NULL) [[unlikely]]
    return true;
  const MPI_Request handle = *request;
  record.handle = to_word(handle);
  if (slot_with(handle, recent().used()) != 0 || is_in_request_table(handle)) {
    post_with_used_handle(index, request);
    return true;
  }
  handles[index] = handle;
  core::tally.count_serial_post();
  recent().fill(index, buffer);
  core::exclude_from_clear_ranges(buffer);
  return true;
}

/// The same. `forward()` makes the call.
template <typename Forward>
[[gnu::always_inline]] inline bool wait(int &result, const Binding &binding, const void *frame,
                                        int count, const MPI_Request *requests, Forward forward) {
  using namespace detail;
  if (!is_open() || static_cast<unsigned>(count) > 2 * kSlots || requests == nullptr) return false;
  const unsigned used = recent().used();
  unsigned rest = used;
  for (const MPI_Request request : std::span(requests, count)) {
    // Requests are mostly waited for in the order of their posts.
    if (rest != 0 && handles[std::countr_zero(rest)] == request) [[likely]]
      rest &= rest - 1;
    else if (const unsigned slot = slot_with(request, rest);
             slot != 0 || request == MPI_REQUEST_NULL)
      rest &= ~slot;
    else
      return false;
  }
  const unsigned chosen = used ^ rest;
  os::LibraryCall scope(&binding);
  const Wait wait{chosen, {requests, static_cast<std::size_t>(count)}};
  os::UnlessFinished unless_finished(scope, Wait::sort_out, &wait);
  result = forward();
  if (result == MPI_SUCCESS && (chosen & ~recent().used()) == 0) [[likely]] {
    unless_finished.finish();
    complete_slots(chosen, frame);
  }
  return true;
}

} // namespace reqsan::mpi::fast_lane
