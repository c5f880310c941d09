// Most operations are sends and receives of contiguous bytes that come again and again from a loop,
// with few pending together. Where calls do not overlap, those reuse the records of the round
// before, and pass by the request table and the shards of the buffer index. Whatever else happens
// to one moves it there first. What is defined here is inlined into the entry points.
#pragma once

#include "checks/annotations/operations.h"
#include "core/bounds.h"
#include "core/checksums.h"
#include "core/index/buffer_index.h"
#include "core/index/thread_stacks.h"
#include "core/passed_objects.h"
#include "core/tally.h"
#include "mpi/requests/request_table.h"

namespace reqsan::mpi::fast_lane {

constexpr bool posts_for(const CallSpec &spec) {
  return spec.effect == Effect::PostsTransfer && spec.is_plain_transfer;
}

/// MPI_Wait and MPI_Waitall.
constexpr bool waits_for(const CallSpec &spec) {
  return spec.effect == Effect::Completes && !spec.has(Parameter::flag) &&
         !spec.has(Parameter::index) && !spec.has(Parameter::outcount);
}

/// For a post that is not just a repeat. False if the call has not been made, because it needs the
/// general way. `frame` is the entry point's.
bool post_anew(int &result, const Binding &binding, void *function, const Word *arguments,
               const void *frame);

/// The library has freed this request. False if it is not in the lane.
bool complete(MPI_Request handle, const void *frame);

/// The record of this request if it was in the lane, which it has now left.
Record *take(MPI_Request handle);

std::vector<Record *> take_all();

void for_each(RecordVisitor visit);

/// What earlier posts worked out no longer holds, as when a datatype has been freed.
void forget_transfers();

namespace detail {

inline constexpr unsigned kSlots = core::RecentBuffers::kSlots;

enum Position : std::uint8_t { kAddress, kCount, kType, kPeer, kTag, kCommunicator, kRequest };

static_assert(sizeof(Record) + kRequest * sizeof(Word) + sizeof(core::Buffer) <= 256,
              "docs/performance.md states the memory of a pending transfer");

/// One of the slots of the index's recent buffers. A free one keeps its record and what its last
/// post worked out, so that a repeat needs to look no further than here.
struct alignas(512) Slot {
  const Binding *binding = nullptr; // null if the next post must be judged in full
  Range bytes;
  Word count = 0;
  MPI_Datatype type{};
  unsigned bit = 0;
  MPI_Request *handle = nullptr;
  Record *record = nullptr;
  std::size_t objects_passed = 0; // 0 or 1
  abi::PassedObject passed{};
  Range guards; // the first bytes of the two; 0 without
  const std::atomic<const Stack *> *last_origin_on_object = nullptr; // if it has guards
  std::uint64_t overlap_memo = 0;
  StackMemo origin;

  // These spare a look at the record.
  [[nodiscard]] Word *arguments() const { return reinterpret_cast<Word *>(record + 1); }
  [[nodiscard]] core::Buffer &buffer() const {
    return *reinterpret_cast<core::Buffer *>(arguments() + kRequest);
  }

  [[nodiscard]] bool guards_are_intact() const {
    return guards.end == 0 || core::guards_are_intact(guards.begin, guards.end);
  }

  [[nodiscard]] bool has_same_object() const {
    const abi::PassedObjects &now = __reqsan_passed_objects;
    const abi::PassedObject &first = now.entries[0];
    return now.count == objects_passed &&
           (objects_passed == 0 || (first.address == passed.address && first.size == passed.size &&
                                    first.info == passed.info));
  }
};

inline constinit std::array<Slot, kSlots> slots{};
inline constinit std::array<MPI_Request, kSlots> handles{};

/// Which slot had the last post with this hash. It is a mere hint.
inline constinit std::array<std::uint8_t, 1024> slot_numbers{};

inline std::uint8_t &slot_number_for(const void *frame, Address buffer, int peer) {
  const Address call_site = static_cast<const Address *>(frame)[1];
  return slot_numbers[hash_to_bits((call_site << 12) + (Address{peer} << 32) + buffer, 10)];
}

inline core::RecentBuffers &recent() { return core::buffer_index.recent(); }

inline bool is_open() {
  // One branch, which falls through.
  const std::size_t obstacles = concurrency::fast_lane_obstacles.load(std::memory_order_relaxed) |
                                core::dead_buffer_count.load(std::memory_order_relaxed) |
                                address_of(LibraryCall::current());
  return __builtin_expect(static_cast<long>(obstacles), 0) == 0;
}

/// A bit for the slot among `used` that has this request; 0 if there is none.
inline unsigned slot_with(MPI_Request handle, unsigned used) {
  for (; used != 0; used &= used - 1)
    if (handles[std::countr_zero(used)] == handle) return used & -used;
  return 0;
}

void post_with_used_handle(Slot &slot, MPI_Request *request);

/// The library has taken the operation. False if it cannot stay in the lane.
[[gnu::always_inline]] inline bool admit(Slot &slot, MPI_Request *request) {
  const MPI_Request handle = *request;
  slot.record->handle = to_word(handle);
  if (slot_with(handle, recent().used()) != 0 || is_in_request_table(handle)) [[unlikely]] {
    post_with_used_handle(slot, request);
    return false;
  }
  *slot.handle = handle;
  core::tally.count_serial_post();
  recent().fill(slot.bit);
  return true;
}

/// Completes the requests in these slots, which are all still in the lane.
void complete_slots(unsigned chosen, const void *frame);

/// A wait for the requests in these slots has failed or been left, or a callback has moved one.
struct Wait {
  unsigned chosen;
  std::span<const MPI_Request> requests;

  static void sort_out(const void *wait);
};

} // namespace detail

/// Makes the call if it is the same as the last in a free slot, and plainly sound.
template <const Binding &kBinding, typename Buffer, typename Count>
[[gnu::always_inline]] inline bool
repeat_post(int &result, void *function, const void *frame, Buffer *address, Count count,
            MPI_Datatype type, int peer, int tag, MPI_Comm comm, MPI_Request *request) {
  using namespace detail;
  Slot *place = &slots[slot_number_for(frame, address_of(address), peer)];
  asm("" : "+r"(place)); // or the compiler works its address out again at each use
  Slot &slot = *place;
  if (!is_open() || (recent().used() & slot.bit) != 0 || slot.binding != &kBinding ||
      slot.bytes.begin != address_of(address) || slot.count != count || slot.type != type ||
      peer == MPI_PROC_NULL || !slot.origin.still_holds(frame) || !slot.has_same_object() ||
      !slot.guards_are_intact() || core::is_in_own_clear_range(address_of(address)) ||
      core::buffer_index.overlaps(slot.bytes, slot.overlap_memo)) [[unlikely]]
    return false;
  if (slot.guards.end != 0 && slot.last_origin_on_object->load(std::memory_order_relaxed) !=
                                  slot.origin.stack()) [[unlikely]]
    core::remember_operation_on_object(slot.buffer());
  slot.arguments()[kPeer] = peer;
  slot.arguments()[kTag] = tag;
  slot.arguments()[kCommunicator] = to_word(comm);
  const annotations::Serial before_steps = annotations::latest_post();
  {
    const LibraryCall scope({&kBinding, slot.arguments(), frame}, nullptr);
    result =
        reinterpret_cast<int (*)(Buffer *, Count, MPI_Datatype, int, int, MPI_Comm, MPI_Request *)>(
            function)(address, count, type, peer, tag, comm, request);
  }
  annotations::leave_steps_to(*slot.record, before_steps);
  if (result != MPI_SUCCESS) [[unlikely]]
    return true;
  if constexpr (!kBinding.spec.buffers[0].writes) {
    if (core::is_word(slot.buffer())) [[likely]]
      slot.buffer().checksum = core::checksum_of_word(slot.bytes);
    else
      core::take_checksum(slot.buffer());
  }
  admit(slot, request);
  result = MPI_SUCCESS;
  return true;
}

/// Makes the call, by `forward()`, if all of its requests are in the lane.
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
  Arguments arguments; // no report shows the statuses
  arguments[0] = count;
  arguments[binding.spec.has(Parameter::count) ? 1 : 0] = to_word(requests);
  LibraryCall scope({&binding, arguments.data(), frame}, nullptr);
  const Wait wait{chosen, {requests, static_cast<std::size_t>(count)}};
  UnlessFinished unless_finished(scope, Wait::sort_out, &wait);
  result = forward();
  if (result == MPI_SUCCESS && (chosen & ~recent().used()) == 0) [[likely]] {
    unless_finished.finish();
    complete_slots(chosen, frame);
  }
  return true;
}

} // namespace reqsan::mpi::fast_lane
