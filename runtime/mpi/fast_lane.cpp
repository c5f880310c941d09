#include "mpi/fast_lane.h"

#include "core/buffer_index.h"
#include "core/tally.h"
#include "core/thread_stacks.h"
#include "mpi/datatypes.h"
#include "mpi/requests.h"
#include "os/passed_objects.h"
#include "os/stack_depot.h"

namespace reqsan::mpi::fast_lane {
namespace {

constexpr unsigned kSlots = core::RecentBuffers::kSlots;

// The slots are those of the index's recent buffers. A free one keeps its record for the next post.
constinit std::array<Record *, kSlots> records{};
constinit std::array<MPI_Request, kSlots> handles{};
constinit unsigned next_to_evict = 0;

core::RecentBuffers &recent() { return core::buffer_index.recent(); }

/// kSlots if it has none.
unsigned slot_of(MPI_Request handle) {
  for (unsigned slots = recent().used(); slots != 0; slots &= slots - 1)
    if (handles[std::countr_zero(slots)] == handle) return std::countr_zero(slots);
  return kSlots;
}

[[gnu::noinline]] Record *leave(unsigned slot) {
  Record *record = std::exchange(records[slot], nullptr);

  recent().vacate(
      slot, [record] { core::buffer_index.put(record->buffers[0], core::BufferState::InFlight); });
  return record;
}

[[gnu::noinline]] unsigned make_room() {
  unsigned slot = std::countr_one(recent().used());
  if (slot == kSlots) {
    slot = next_to_evict++ % kSlots;
    add_request(leave(slot));
  }
  Record *record = core::make_operation<Record>(1).release();
  record->add_buffer({}, nullptr, false).state = core::BufferState::InFlight;
  record->owners = 1;
  record->pending = true;
  records[slot] = record;
  return slot;
}

[[gnu::noinline]] void post_with_used_handle(unsigned slot, MPI_Request *request) {
  Record *record = std::exchange(records[slot], nullptr);
  core::post(*record, core::BufferState::InFlight);
  *request = add_request(record);
}

[[gnu::noinline]] void discard(unsigned slot) { disown(std::exchange(records[slot], nullptr)); }

} // namespace

std::optional<int> post(const Binding &binding, const EntryPoint &entry, const Word *arguments,
                        const void *frame) {
  enum Position : std::uint8_t { kAddress, kCount, kType, kPeer, kTag, kCommunicator, kRequest };
  void *function = entry.next.load(std::memory_order_relaxed);
  const Layout *layout = known_layout_of(from_word<MPI_Datatype>(arguments[kType]));
  const Word count = arguments[kCount];
  if (function == nullptr || core::calls_may_overlap.load(std::memory_order_relaxed) ||
      os::is_forked_child() || core::any_dead_buffers() || os::LibraryCall::current() != nullptr ||
      !os::thread_is_adopted || layout == nullptr || !layout->is_dense || count <= 0 ||
      count > INT32_MAX || arguments[kPeer] == MPI_PROC_NULL) [[unlikely]]
    return std::nullopt;

  unsigned slot = std::countr_one(recent().used());
  if (slot == kSlots || records[slot] == nullptr) [[unlikely]]
    slot = make_room();
  Record &record = *records[slot];
  record.posting.call = &binding;
  record.posting.origin = os::capture_stack(os::Frame::above(frame));
  record.reported.store(false, std::memory_order_relaxed);
  core::Buffer &buffer = record.buffers[0];
  const BufferRule &rule = binding.spec.buffers[0];
  const Address begin = arguments[kAddress] + layout->element.begin();
  buffer.reuse_for({begin, begin + count * layout->extent}, info_of(rule.address).name,
                   rule.writes);
  // One by one: a wide load of words that were just stored would stall.
#pragma GCC unroll 6
  for (unsigned i = 0; i < kRequest; ++i)
    record.posting.arguments[i] = *static_cast<const volatile Word *>(&arguments[i]);

  buffer.lending.object = os::passed_object_at(arguments[kAddress]);
  core::judge_post(record);

  const os::LibraryCall scope(&binding);
  const int result = binding.invoke(function, arguments);
  auto *request = from_word<MPI_Request *>(arguments[kRequest]);
  if (result != MPI_SUCCESS || *request == MPI_REQUEST_NULL) [[unlikely]]
    return result;
  record.handle = to_word(*request);
  if (slot_of(*request) != kSlots || is_in_request_table(*request)) {
    post_with_used_handle(slot, request);
    return result;
  }
  handles[slot] = *request;
  core::tally.count_post();
  recent().fill(slot, buffer);
  core::exclude_from_clear_ranges(buffer);
  return result;
}

bool complete(MPI_Request handle, core::Whereabouts whereabouts) {
  const unsigned slot = slot_of(handle);
  if (slot == kSlots) return false;
  Record *record = records[slot];
  recent().vacate(slot, [] {});
  if (record->buffers[0].death) [[unlikely]]
    discard(slot);
  else
    core::judge_completion(*record, whereabouts);
  return true;
}

Record *take(MPI_Request handle) {
  const unsigned slot = slot_of(handle);
  return slot != kSlots ? leave(slot) : nullptr;
}

std::vector<Record *> take_all() {
  std::vector<Record *> all;
  while (!recent().empty()) all.push_back(leave(std::countr_zero(recent().used())));
  return all;
}

} // namespace reqsan::mpi::fast_lane
