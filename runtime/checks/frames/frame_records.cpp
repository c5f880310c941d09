#include "checks/frames/frame_records.h"

#include "base/per_thread.h"
#include "checks/frames/stack_protector.h"
#include "common/support/keep_errno.h"
#include "core/finding.h"
#include "core/lifetimes.h"
#include "platform/memory/readable.h"
#include "platform/process/process.h"
#include "platform/threads/library_call.h"
#include "platform/unwind/live_frames.h"

#include <algorithm>

namespace reqsan::frames {
namespace {

// A frame with no pending buffer often gets one again soon, so its record is not dropped at once.
constexpr unsigned kChecksBetweenDrops = 64;

[[gnu::no_sanitize("address", "alignment")]] bool is_ignored_code(Address return_address) {
  const Address mark = function_at(return_address - 1) - Address{abi::kIgnoredMarkSize};
  const Address farther = mark - 8;
  if (farther < 0 || (farther / kPageSize != return_address / kPageSize && !is_readable(farther)))
    return false;
  return *pointer_to<const std::uint64_t>(mark) == abi::kIgnoredMark ||
         *pointer_to<const std::uint64_t>(farther) == abi::kIgnoredMark;
}

void report_overflow(const core::Buffer &buffer, const Activation &owner) {
  core::Operation &operation = buffer.operation();
  const Stack *origin = operation.posting.origin;
  if (operation.reported.exchange(true) || !core::claim(origin, core::Kind::BufferOverflow)) return;
  core::raise({.kind = core::Kind::BufferOverflow,
               .stack = origin,
               .object = {{buffer.hull.begin, owner.return_slot().begin}},
               .operations = {core::Evidence(buffer)},
               .frame_code = owner.code});
}

} // namespace

struct FrameRecords {
  struct Record {
    Activation activation;
    std::uint32_t number;
  };

  std::vector<Record> all;
  unsigned checks = 0;
  LiveFrames frames;

  std::uint32_t number_of(const Activation &activation) {
    static constinit std::atomic<std::uint32_t> latest{0};
    for (Record &record : all) {
      if (!record.activation.is_same_as(activation)) continue;
      // A frame grows with alloca.
      record.activation.bytes = record.activation.bytes.joined(activation.bytes);
      record.activation.code = activation.code;
      return record.number;
    }
    // While nothing is pending, no check runs, so idle records must be dropped here too.
    if (all.size() % kChecksBetweenDrops == kChecksBetweenDrops - 1) drop_idle();
    this_thread.has_frame_records = true;
    const std::uint32_t ignored = is_ignored_code(activation.code) ? core::kIgnoredFrame : 0;
    return all.emplace_back(Record{activation, latest.fetch_add(4) + 1 + ignored})
        .number; // never 0
  }

  template <typename Choose> void drop(Choose choose) {
    if (std::erase_if(all, choose) == 0) return;
    this_thread.has_frame_records = !all.empty();
    core::forget_frame_records();
  }

  void drop_idle() {
    drop([](const Record &record) { return !core::has_pending_buffer(record.activation.bytes); });
  }
};

void judge_frames_of(core::Operation &operation, const MachineFrame &caller, UseEnds use_ends) {
  FrameRecords *records = nullptr;
  for (core::Buffer &buffer : operation.buffers) {
    core::BufferUse &use = buffer.use;
    use.frame_record = 0;
    if (use.object.info != nullptr || !may_be_in_live_frame(buffer.hull.begin, caller)) continue;
    if (records == nullptr) {
      records = &made_on_demand(this_thread.frame_records);
      records->frames.take(caller);
    }
    const std::optional<Activation> owner = records->frames.holding(buffer.hull.begin);
    if (!owner) continue;
    if (use_ends == UseEnds::AfterCall) use.frame_record = records->number_of(*owner);
    if (!use.writes) continue;
    remember_receive_into(*owner, buffer);
    if (use.footprint.intersects(owner->return_slot())) report_overflow(buffer, *owner);
  }
}

void detail::check_frame_records(const void *frame) {
  if (core::buffer_index.empty() || LibraryCall::current() != nullptr || is_forked_child()) return;
  const KeepErrno keep_errno;
  FrameRecords &records = made_on_demand(this_thread.frame_records);
  records.frames.take(MachineFrame::above(frame));
  std::vector<FrameRecords::Record> gone;
  records.drop([&](const FrameRecords::Record &record) {
    const bool is_gone = records.frames.prove_end_of(record.activation);
    if (is_gone && core::has_pending_buffer(record.activation.bytes)) gone.push_back(record);
    return is_gone;
  });
  if (++records.checks % kChecksBetweenDrops == 0) records.drop_idle();
  for (const FrameRecords::Record &record : gone)
    core::judge_death({.object = {record.activation.bytes},
                       .cause = core::Cause::Return,
                       .stack = capture_stack_above(frame),
                       .frame_code = record.activation.code,
                       .frame_record = record.number});
}

} // namespace reqsan::frames
