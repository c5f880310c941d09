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

namespace reqsan::os {
namespace {

// A frame that lends nothing now will often lend again soon, so it is not dismissed at once.
constexpr unsigned kQuestionsBetweenDismissals = 64;

[[gnu::no_sanitize("address", "alignment")]] bool is_ignored_code(Address return_address) {
  const Address mark = function_at(return_address - 1) - Address{abi::kIgnoredMarkSize};
  const Address farther = mark - 8;
  if (farther < 0 || (farther / kPageSize != return_address / kPageSize && !is_readable(farther)))
    return false;
  return *pointer_to<const std::uint64_t>(mark) == abi::kIgnoredMark ||
         *pointer_to<const std::uint64_t>(farther) == abi::kIgnoredMark;
}

struct Witness {
  Activation activation;
  std::uint32_t number;
};

struct Witnesses {
  std::vector<Witness> all;
  unsigned questions = 0;
  LiveFrames frames;

  std::uint32_t number_of(const Activation &activation) {
    static constinit std::atomic<std::uint32_t> latest{0};
    for (Witness &witness : all) {
      if (!witness.activation.is_same_as(activation)) continue;
      // A frame grows with alloca.
      witness.activation.bytes = witness.activation.bytes.joined(activation.bytes);
      witness.activation.code = activation.code;
      return witness.number;
    }
    // With nothing pending they are never questioned.
    if (all.size() % kQuestionsBetweenDismissals == kQuestionsBetweenDismissals - 1) dismiss_idle();
    detail::has_witnesses = true;
    const std::uint32_t excuse = is_ignored_code(activation.code) ? core::kExcusedWitness : 0;
    return all.emplace_back(Witness{activation, latest.fetch_add(4) + 1 + excuse})
        .number; // never 0
  }

  template <typename Choose> void dismiss(Choose choose) {
    if (std::erase_if(all, choose) == 0) return;
    detail::has_witnesses = !all.empty();
    if (void (*hook)() = witness_dismissal_hook.load(std::memory_order_relaxed)) hook();
  }

  void dismiss_idle() {
    dismiss([](const Witness &witness) { return !core::is_lent(witness.activation.bytes); });
  }
};

void report_overflow(const core::Buffer &buffer, const Activation &owner) {
  core::Operation &operation = buffer.operation();
  const core::Stack *origin = operation.posting.origin;
  if (operation.reported.exchange(true) || !core::claim(origin, core::Kind::BufferOverflow)) return;
  core::raise({.kind = core::Kind::BufferOverflow,
               .stack = origin,
               .object = {{buffer.hull.begin, owner.return_slot().begin}},
               .operations = {core::Evidence(buffer)},
               .frame_code = owner.code});
}

} // namespace

void judge_frames_of(core::Operation &operation, const Frame &caller, Loan loan) {
  Witnesses *witnesses = nullptr;
  for (core::Buffer &buffer : operation.buffers) {
    core::Lending &lending = buffer.lending;
    lending.witness = 0;
    if (lending.object.info != nullptr || !may_be_in_live_frame(buffer.hull.begin, caller))
      continue;
    if (witnesses == nullptr) {
      witnesses = &PerThread<Witnesses>::get();
      witnesses->frames.take(caller);
    }
    const std::optional<Activation> owner = witnesses->frames.holding(buffer.hull.begin);
    if (!owner) continue;
    if (loan == Loan::PastTheCall) lending.witness = witnesses->number_of(*owner);
    if (!lending.writes) continue;
    remember_receive_into(*owner, buffer);
    if (lending.footprint.intersects(owner->return_slot())) report_overflow(buffer, *owner);
  }
}

void detail::question_witnesses(const void *frame) {
  if (core::buffer_index.empty() || LibraryCall::current() != nullptr || is_forked_child()) return;
  const KeepErrno keep_errno;
  Witnesses &witnesses = PerThread<Witnesses>::get();
  witnesses.frames.take(Frame::above(frame));
  std::vector<Witness> gone;
  witnesses.dismiss([&](const Witness &witness) {
    const bool is_gone = witnesses.frames.show_the_end_of(witness.activation);
    if (is_gone && core::is_lent(witness.activation.bytes)) gone.push_back(witness);
    return is_gone;
  });
  if (++witnesses.questions % kQuestionsBetweenDismissals == 0) witnesses.dismiss_idle();
  for (const Witness &witness : gone)
    core::judge_death({.object = {witness.activation.bytes},
                       .cause = core::Cause::Return,
                       .stack = capture_stack_above(frame),
                       .frame_code = witness.activation.code,
                       .witness = witness.number});
}

} // namespace reqsan::os
