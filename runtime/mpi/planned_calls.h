// The steps of a call whose row is a constant, and whose buffers are plain counts of elements.
// Where a plan does not cover a buffer, the call takes the steps of post() or use_buffers(), which
// ask the verdicts. Both ways leave the same record in the same index and table.
#pragma once

#include "checks/annotations/operations.h"
#include "mpi/blocking.h"
#include "mpi/buffers_of_call.h"
#include "mpi/one_sided/epochs.h"
#include "mpi/one_sided/windows.h"
#include "mpi/requests/posting.h"
#include "mpi/requests/request_table.h"
#include "mpi/thread_context.h"

namespace reqsan::mpi {

/// `kRow` numbers the row among those that have plans. The call must have a context.
template <const Binding &kBinding, std::size_t kRow> class PlannedCall {
public:
  [[gnu::always_inline]] static int handle(const Call &call) {
    if constexpr (kSpec.posts())
      return post_by_plan(call);
    else
      return use_by_plan(call);
  }

private:
  static constexpr const CallSpec &kSpec = kBinding.spec;
  static constexpr std::size_t kBuffers = kSpec.most_buffers;
  static_assert(kBuffers <= 2 && kRow < SpareRecords::kRows && kRow < kGenerationStep);

  using Hulls = std::array<Range, kBuffers>;

  /// Calls `step(std::integral_constant)` for each buffer, until it returns false.
  template <typename Step> [[gnu::always_inline]] static bool for_each_buffer(Step step) {
    return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>)
               __attribute__((always_inline)) {
                 return (step(std::integral_constant<std::size_t, kIndex>()) && ...);
               }(std::make_index_sequence<kBuffers>());
  }

  /// Tells whether the buffer is plainly sound, and if so sets its hull.
  template <std::size_t kIndex>
  [[gnu::always_inline]] static bool is_sound(const Call &call, Site &site,
                                              core::ThreadIndex &index, Range &hull) {
    static constexpr const BufferRule &kRule = kSpec.buffers[kIndex];
    static_assert(kRule.extent == Extent::Elements && kRule.peers == Peers::Remote &&
                  kRule.when == When::Always);
    Plan &plan = site.plans[kIndex];
    const auto given = [&]() __attribute__((always_inline)) {
      return BufferArguments{call[kRule.address], call[kRule.count],
                             call.get<MPI_Datatype>(kRule.type)};
    };
    if (!plan.covers(given(), generation() + kRow, hull)) [[unlikely]] {
      if (!plan.follow(given().address, given().count, given().type, generation() + kRow, index) &&
          !site.renew(kIndex, call.scope, kRow))
        return false;
      hull = plan.hull_for(given());
    }
    if (plan.is_plainly_sound(hull, kRule.writes, site, index)) [[likely]]
      return true;
    // Working the hull out again costs less than keeping it across a call.
    if (!plan.is_sound(hull, kBinding, site, index)) return false;
    hull = plan.hull_for(given());
    return true;
  }

  /// The way out of line builds its own Call, so that this one can stay in registers.
  template <auto kHandle> [[gnu::noinline]] static auto leave(LibraryCall &scope, void *function) {
    const CallSite &site = scope.site();
    return kHandle({kBinding, function, const_cast<Word *>(site.arguments), site.frame, scope,
                    this_thread.planner});
  }

  template <std::size_t kIndex> [[gnu::always_inline]] static bool has_bytes(const Call &call) {
    return applies(call, kSpec.buffers[kIndex]) && call[kSpec.buffers[kIndex].count] > 0;
  }

  /// No zone holds MPI_IN_PLACE, so a plan for it is never made.
  template <std::size_t kIndex>
  [[gnu::always_inline]] static bool may_have_bytes(const Call &call) {
    constexpr Parameter kPeer = kSpec.buffers[kIndex].peer;
    return call[kSpec.buffers[kIndex].count] > 0 &&
           (kPeer == Parameter::none || call[kPeer] != MPI_PROC_NULL);
  }

  [[gnu::always_inline]] static MPI_Request *request_of(const Call &call) {
    return kSpec.has(Parameter::request) ? call.get<MPI_Request *>(Parameter::request) : nullptr;
  }

  [[gnu::always_inline]] static bool may_plan(const Call &call) {
    return !has_doubtful_communicator(call);
  }

  [[gnu::always_inline]] static int use_by_plan(const Call &call) {
    if (!may_plan(call) || has_exposed_dead_memory) [[unlikely]]
      return leave<use_buffers>(call.scope, call.function);
    Site &site = site_of(call);
    std::array<Range, kBuffers> guarded{};
    const bool are_sound = for_each_buffer([&](auto i) __attribute__((always_inline)) {
      if (!has_bytes<i>(call)) return true;
      Range hull;
      if (!is_sound<i>(call, site, *call.context->index, hull)) return false;
      if (site.plans[i].use().has_guards) guarded[i] = site.plans[i].use().object.bytes;
      return true;
    });
    if (!are_sound) [[unlikely]]
      return leave<use_buffers>(call.scope, call.function);
    const int result = call.forward();
    if (!for_each_buffer([&](auto i) __attribute__((always_inline)) {
          return guarded[i].end == 0 || core::guards_are_intact(core::Object{guarded[i]});
        })) [[unlikely]]
      leave<judge_guards_after>(call.scope, call.function);
    return result;
  }

  [[gnu::always_inline]] static int post_by_plan(const Call &call) {
    if (!may_plan(call)) [[unlikely]]
      return leave<post>(call.scope, call.function);
    Site &site = site_of(call);
    core::ThreadIndex &index = *call.context->index;
    Hulls hulls;
    if (!for_each_buffer([&](auto i) __attribute__((always_inline)) {
          return may_have_bytes<i>(call) && is_sound<i>(call, site, index, hulls[i]);
        }) ||
        (kBuffers == 2 && hulls.front().begin < hulls.back().end &&
         hulls.back().begin < hulls.front().end)) [[unlikely]]
      return leave<post>(call.scope, call.function);

    Record *record = call.context->records.pop(kBinding, kRow, index);
    record->posting.origin = site.stack();
    record->posting.call_number = this_thread.calls.begun;
    if constexpr (kSpec.has_epoch()) record->may_end_twice = requests_need_locks();
    constexpr std::size_t kArguments = kept_arguments_of(kSpec);
    auto *arguments = pointer_to<Word>(address_of(record) + Address{size_of_record(kSpec)});
    __builtin_memcpy(arguments, call.arguments, kArguments * sizeof(Word));
    auto *buffers = reinterpret_cast<core::Buffer *>(arguments + kArguments);
    for_each_buffer([&](auto i) __attribute__((always_inline)) {
      site.plans[i].describe(buffers[i].use, hulls[i]);
      return true;
    });

    prepare_to_post(request_of(call));
    const annotations::Serial before_steps = annotations::latest_post();
    const int result = call.forward();
    annotations::leave_steps_to(*record, before_steps);
    if (!has_posted(result, request_of(call))) [[unlikely]] {
      SpareRecords::make_ordinary(*record);
      core::DestroyOperation()(record);
      return result;
    }
    // Reading the hulls anew costs less than keeping them across the call.
    for_each_buffer([&](auto i) __attribute__((always_inline)) {
      const core::Piece &piece = buffers[i].use.footprint.piece();
      hulls[i] = {piece.begin, piece.begin + piece.length};
      if (!buffers[i].use.is_known_by_start) [[unlikely]]
        hulls[i] = piece.hull();
      // Checksums are taken while the message travels.
      if constexpr (!kSpec.buffers[i].writes) core::take_plain_checksum(buffers[i], hulls[i]);
      return true;
    });
    // A fiber may have changed threads during the call.
    if (call.context != this_thread.planner || !try_to_index(*call.context->index, buffers, hulls))
        [[unlikely]]
      post_as_ordinary(*record);
    if constexpr (kSpec.has_epoch()) {
      record->handle = 0;
      join_epoch(call, static_cast<EpochRecord *>(record));
    } else {
      MPI_Request &request = *request_of(call);
      request = add_request(record, request);
    }
    return MPI_SUCCESS;
  }

  [[gnu::always_inline]] static bool try_to_index(core::ThreadIndex &index, core::Buffer *buffers,
                                                  const Hulls &hulls) {
    if (!index.try_to_enter()) return false;
    const bool has_room = for_each_buffer([&](auto i) __attribute__((always_inline)) {
      return index.has_room(kSpec.buffers[i].writes);
    });
    if (has_room) [[likely]] {
      index.posted += 1;
      index.pending += 1;
      for_each_buffer([&](auto i) __attribute__((always_inline)) {
        index.take_off(buffers[i], hulls[i], kSpec.buffers[i].writes);
        index.filter.add_plain(buffers[i], hulls[i]);
        index.count_in(buffers[i], hulls[i]);
        return true;
      });
    }
    index.leave();
    return has_room;
  }
};

} // namespace reqsan::mpi
