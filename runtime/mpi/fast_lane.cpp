#include "mpi/fast_lane.h"

#include "core/access_filter.h"
#include "mpi/datatypes.h"

#include <algorithm>

namespace reqsan::mpi::fast_lane {

using namespace detail;

namespace {

constinit unsigned next_to_evict = 0;

Record *give_up_record(unsigned slot, bool stays_in_flight = false) {
  recent().vacate(1U << slot, [=] {
    if (stays_in_flight) core::buffer_index.put(slots[slot].buffer(), core::BufferState::InFlight);
  });
  slots[slot].transfer = {};
  return std::exchange(slots[slot].record, nullptr);
}

[[gnu::noinline]] Record *leave(unsigned slot) { return give_up_record(slot, true); }

[[gnu::noinline]] Record *make_record() {
  Record *record = core::make_operation<Record>(1).release();
  record->add_buffer({}, nullptr, false).state = core::BufferState::InFlight;
  record->owners.store(1, std::memory_order_relaxed);
  record->pending.store(true, std::memory_order_relaxed);
  return record;
}

/// Whether judge_completion would find nothing, and the record can be used again.
bool is_plainly_unharmed(const Slot &slot) {
  const core::Buffer &buffer = slot.buffer();
  if (slot.record->reported.load(std::memory_order_relaxed) || buffer.death ||
      !slot.guards_are_intact())
    return false;
  if (buffer.checksum_kind == core::ChecksumKind::None) return true;
  return core::is_word(buffer) ? core::word_in(slot.bytes) == buffer.checksum
                               : !core::has_changed(buffer);
}

/// Such a record is not used again.
[[gnu::noinline]] void complete_with_findings(unsigned slot, const void *frame) {
  disown(give_up_record(slot), whereabouts_of(frame));
}

} // namespace

[[gnu::flatten]] unsigned detail::set_up(const Transfer &transfer, const void *frame) {
  const Layout *layout = known_layout_of(transfer.type);
  if (layout == nullptr || !layout->is_dense || layout->element.begin() != 0 ||
      layout->may_join_objects_with(transfer.count) || transfer.count <= 0 ||
      transfer.count > INT32_MAX || !os::thread_is_adopted ||
      core::accesses_are_checked.load(std::memory_order_relaxed))
    return kSlots;
  unsigned index = std::countr_one(recent().used());
  if (index == kSlots) {
    index = next_to_evict++ % kSlots;
    add_request(leave(index));
  }
  Slot &slot = slots[index];
  if (slot.record == nullptr) slot.record = make_record();
  slot.transfer = transfer;
  recent().aim(index, transfer.address, core::own_stack().contains(transfer.address));

  core::Posting &posting = slot.record->posting;
  posting.call = transfer.binding;
  posting.origin = slot.origin.take(frame);
  posting.arguments[0] = transfer.address;
  posting.arguments[1] = transfer.count;
  posting.arguments[2] = to_word(transfer.type);
  slot.record->reported.store(false, std::memory_order_relaxed);
  const BufferRule &rule = transfer.binding->spec.buffers[0];
  const Address begin = transfer.address;
  core::Buffer &buffer = slot.buffer();
  buffer.reuse_for({begin, begin + transfer.count * layout->extent}, info_of(rule.address).name,
                   rule.writes);
  buffer.lending.object = os::object_at(transfer.address);
  buffer.checksum_kind = core::ChecksumKind::None;
  if (core::has_guards(buffer.lending.object)) core::remember_operation_on_object(buffer);
  const core::Object &object = buffer.lending.object;
  slot.bytes = buffer.hull;
  slot.guarded = core::has_guards(object) ? object.bytes : Range{};
  slot.passed = __reqsan_passed_objects.entries[0];
  slot.passed_count = os::passes_only(object) ? __reqsan_passed_objects.count : SIZE_MAX;
  if (object.info != nullptr && !object.bytes.contains(buffer.hull)) {
    slot.transfer = {};
  }
  return index;
}

[[gnu::noinline]] void detail::judge_in_full(unsigned slot) {
  Record &record = *slots[slot].record;
  judge_before_post(record);
  if (record.reported) slots[slot].transfer = {};
}

[[gnu::noinline]] void detail::post_with_used_handle(unsigned slot, MPI_Request *request) {
  Record *record = give_up_record(slot);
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

void forget_transfers() {
  if (core::calls_may_overlap) return;
  for (Slot &slot : slots) slot.transfer = {};
}

} // namespace reqsan::mpi::fast_lane
