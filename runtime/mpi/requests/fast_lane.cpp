#include "mpi/requests/fast_lane.h"

#include "checks/frames/frame_records.h"
#include "mpi/datatypes/datatypes.h"
#include "mpi/requests/posting.h"

#include <algorithm>

namespace reqsan::mpi::fast_lane {

using namespace detail;

namespace {

constinit unsigned next_in_turn = 0;
constinit unsigned lingering = 0; // the slots that have been in use since the last eviction
constinit std::uint8_t waits_beside_others = 0;
constinit std::atomic<bool> has_had_frame_records{false};
// This lock keeps the slots' records in place for a reader on another thread.
constinit SpinLock records_lock{LockRank::FastLane};

Record *give_up_record(unsigned slot, bool stays_in_flight = false) {
  std::unique_lock guard(records_lock, std::defer_lock);
  if (requests_are_shared()) guard.lock();
  recent().vacate(1U << slot, [=] {
    if (stays_in_flight) core::buffer_index.put(slots[slot].buffer(), core::BufferState::InFlight);
  });
  slots[slot].binding = nullptr;
  core::tally.pending.fetch_add(1, std::memory_order_relaxed);
  return std::exchange(slots[slot].record, nullptr);
}

[[gnu::noinline]] Record *leave(unsigned slot) { return give_up_record(slot, true); }

[[gnu::noinline]] Record *make_record() {
  Record *record = core::make_operation<Record>(kRequest, 1).release();
  record->add_buffer({}, nullptr, false).state = core::BufferState::InFlight;
  record->owners.store(1, std::memory_order_relaxed);
  record->pending.store(true, std::memory_order_relaxed);
  return record;
}

/// Tells whether judge_completion would find nothing, and the record can be used again.
bool is_plainly_unharmed(const Slot &slot) {
  const core::Buffer &buffer = slot.buffer();
  if (slot.record->reported.load(std::memory_order_relaxed) || buffer.death ||
      !slot.guards_are_intact())
    return false;
  if (buffer.checksum_kind == core::ChecksumKind::None) return true;
  return core::is_word(buffer) ? core::checksum_of_word(slot.bytes) == buffer.checksum
                               : !core::has_changed(buffer);
}

/// Such a record is not used again.
[[gnu::noinline]] void complete_with_findings(unsigned slot, const void *frame) {
  disown(give_up_record(slot), lazy_stack_above(frame));
}

/// Each post and each wait looks at every slot in use, so those that stay for long move out.
[[gnu::noinline]] void evict_lingering() {
  for (; lingering != 0; lingering &= lingering - 1)
    add_request(leave(std::countr_zero(lingering)));
  lingering = recent().used();
}

/// Slots are taken in turn, so that each post of a loop comes to keep its own.
Slot &free_slot() {
  const unsigned used = recent().used();
  const unsigned index =
      (next_in_turn + std::countr_one(std::rotr(used, static_cast<int>(next_in_turn)))) % kSlots;
  next_in_turn = (index + 1) % kSlots;
  if ((used >> index & 1U) != 0) add_request(leave(index));
  Slot &slot = slots[index];
  slot.bit = 1U << index;
  slot.handle = &handles[index];
  if (slot.record == nullptr) slot.record = make_record();
  return slot;
}

void fill_record(Slot &slot, const Binding &binding, const Word *arguments, const void *frame) {
  core::Provenance &posting = slot.record->posting;
  posting.call = &binding;
  posting.origin = slot.origin.take(frame);
  std::copy_n(arguments, kRequest, slot.arguments());
  slot.record->reported.store(false, std::memory_order_relaxed);
  const BufferRule &rule = binding.spec.buffers[0];
  slot.buffer().reuse_for(slot.bytes, info_of(rule.address).name, rule.writes);
  slot.buffer().use.object = core::object_at(slot.bytes.begin);
}

/// The result is false if a repeat could not tell that it has the same object.
bool note_object(Slot &slot) {
  const core::Object &object = slot.buffer().use.object;
  slot.guards = core::has_guards(object)
                    ? Range{object.bytes.begin - Address{abi::kGuardSize}, object.bytes.end}
                    : Range{};
  if (slot.guards.end != 0)
    slot.last_origin_on_object = &core::remember_operation_on_object(slot.buffer());
  slot.objects_passed = __reqsan_passed_objects.count;
  slot.passed = __reqsan_passed_objects.entries[0];
  return core::passes_only(object);
}

} // namespace

[[gnu::noinline, gnu::flatten]] bool post_anew(int &result, const Binding &binding, void *function,
                                               const Word *arguments, const void *frame) {
  const auto type = from_word<MPI_Datatype>(arguments[kType]);
  const Word count = arguments[kCount];
  const LayoutPointer layout = is_open() ? known_layout_of(type) : nullptr;
  if (layout == nullptr || !layout->is_dense || layout->element.begin() != 0 ||
      layout->may_join_objects_with(count) || count <= 0 || count > INT32_MAX ||
      arguments[kPeer] == MPI_PROC_NULL || !this_thread.is_adopted ||
      failure_may_pass_for_success.load(std::memory_order_relaxed))
    return false;

  Slot &slot = free_slot();
  slot.binding = nullptr;
  slot.bytes = {arguments[kAddress], arguments[kAddress] + count * layout->extent};
  slot.count = count;
  slot.type = type;
  slot.overlap_memo = 0;
  slot_number_for(frame, slot.bytes.begin, static_cast<int>(arguments[kPeer])) =
      std::countr_zero(slot.bit);
  fill_record(slot, binding, arguments, frame);
  frames::judge_frames_of(*slot.record, MachineFrame::above(frame), frames::UseEnds::AfterCall);
  if (slot.buffer().use.frame_record != 0)
    has_had_frame_records.store(true, std::memory_order_relaxed);
  recent().aim(std::countr_zero(slot.bit), slot.buffer(), this_thread.stack.contains(slot.bytes));
  judge_before_post(*slot.record);
  const bool can_repeat = note_object(slot) && !slot.record->reported;

  const LibraryCall scope({&binding, arguments, frame});
  slot.record->posting.call_number = this_thread.calls.begun;
  const annotations::Serial before_steps = annotations::latest_post();
  result = binding.invoke(function, arguments);
  annotations::leave_steps_to(*slot.record, before_steps);
  if (result != MPI_SUCCESS || !admit(slot, from_word<MPI_Request *>(arguments[kRequest])))
    return true;
  if (!core::exclude_from_clear_ranges(slot.buffer()) && can_repeat) slot.binding = &binding;
  return true;
}

[[gnu::noinline]] void detail::post_with_used_handle(Slot &slot, MPI_Request *request) {
  Record *record = give_up_record(std::countr_zero(slot.bit));
  core::post(*record, core::BufferState::InFlight);
  *request = add_request(record);
}

[[gnu::flatten]] void detail::complete_slots(unsigned chosen, const void *frame) {
  recent().vacate(chosen);
  for (; chosen != 0; chosen &= chosen - 1) {
    const Slot &slot = slots[std::countr_zero(chosen)];
    if (!is_plainly_unharmed(slot)) [[unlikely]]
      complete_with_findings(std::countr_zero(chosen), frame);
  }
  lingering &= recent().used();
  if (!recent().empty() && ++waits_beside_others == 0) [[unlikely]]
    evict_lingering();
}

void Wait::sort_out(const void *wait) {
  const auto &[chosen, requests] = *static_cast<const Wait *>(wait);
  for (unsigned rest = chosen; rest != 0; rest &= rest - 1) {
    const MPI_Request handle = handles[std::countr_zero(rest)];
    if (std::ranges::find(requests, handle) == requests.end()) {
      if (Record *record = take_request(handle)) drop_request(record);
    } else if (Record *record = requests.size() == 1 ? find_request(handle) : nullptr) {
      core::complete(*record);
    }
  }
}

bool complete(MPI_Request handle, const void *frame) {
  const unsigned slot = slot_with(handle, recent().used());
  if (slot != 0) complete_slots(slot, frame);
  return slot != 0;
}

Record *take(MPI_Request handle) {
  const unsigned slot = slot_with(handle, recent().used());
  return slot != 0 ? leave(std::countr_zero(slot)) : nullptr;
}

std::vector<Record *> take_all() {
  std::vector<Record *> all;
  while (!recent().empty()) all.push_back(leave(std::countr_zero(recent().used())));
  return all;
}

void for_each(RecordVisitor visit) {
  const std::lock_guard guard(records_lock);
  for (unsigned used = recent().used(); used != 0; used &= used - 1)
    visit(*slots[std::countr_zero(used)].record);
}

void forget_transfers() {
  if (fast_lane_is_closed()) return;
  for (Slot &slot : slots) slot.binding = nullptr;
}

} // namespace reqsan::mpi::fast_lane

void reqsan::core::forget_frame_records() {
  if (mpi::fast_lane::has_had_frame_records.load(std::memory_order_relaxed))
    mpi::fast_lane::forget_transfers();
}
