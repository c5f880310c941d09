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
    return take_steps<Effort::Quick>(call, site_of(call));
  }

private:
  static constexpr const CallSpec &kSpec = kBinding.spec;
  static constexpr std::size_t kBuffers = kSpec.most_buffers;
  static constexpr std::size_t kArguments = kept_arguments_of(kSpec);
  static_assert(kBuffers <= 2 && kRow < SpareRecords::kRows && kRow < kGenerationStep);
  static_assert(!kSpec.posts() || SpareRecords::may_be_plain(kSpec));

  /// Calls `step(std::integral_constant)` for each buffer, until it returns false.
  template <typename Step> [[gnu::always_inline]] static bool for_each_buffer(Step step) {
    return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>)
               __attribute__((always_inline)) {
                 return (step(std::integral_constant<std::size_t, kIndex>()) && ...);
               }(std::make_index_sequence<kBuffers>());
  }

  template <Effort kEffort>
  [[gnu::always_inline]] static int take_steps(const Call &call, Site &site) {
    if constexpr (kSpec.posts())
      return post_by_plan<kEffort>(call, site);
    else
      return use_by_plan<kEffort>(call, site);
  }

  [[gnu::noinline, gnu::flatten]] static int start_again(LibraryCall &scope, void *function,
                                                         Site &site) {
    Call call = Call::in(scope, kBinding, function);
    call.context = this_thread.planner;
    return take_steps<Effort::Thorough>(call, site);
  }

  /// Hands the call to the thorough form, or from there to `kWithVerdicts`.
  template <Effort kEffort, auto kWithVerdicts>
  [[gnu::always_inline]] static int give_up(const Call &call, Site &site) {
    if constexpr (kEffort == Effort::Quick) return start_again(call.scope, call.function, site);
    return Call::out_of_line<kWithVerdicts>(call.scope, call.function);
  }

  /// Each of these begins a generation when it comes to be true.
  static bool is_anything_rare() {
    return core::any_dead_buffers() || has_exposed_dead_memory || failure_may_pass_for_success ||
           annotations::latest_post() != 0;
  }

  /// Tells whether the site's plans serve this call, and `check` holds for each buffer.
  template <Effort kEffort, typename Check>
  [[gnu::always_inline]] static bool are_sound(const Call &call, Site &site, Check check) {
    const std::uint64_t stamp = generation() + kRow;
    if constexpr (kEffort == Effort::Quick)
      return site.quick_stamp == stamp && for_each_buffer(check);
    site.quick_stamp = 0;
    if (has_doubtful_communicator(call)) return false;
    if (site.stamp != stamp) site.restamp(stamp);
    if (!for_each_buffer(check)) return false;
    if (for_each_buffer([&](auto i) { return site.plans[i].is_simple(); }) && !is_anything_rare())
      site.quick_stamp = stamp;
    return true;
  }

  template <Effort kEffort> [[gnu::always_inline]] static int forward(const Call &call) {
    return kEffort == Effort::Quick ? kBinding.invoke(call.function, call.arguments)
                                    : call.forward();
  }

  /// Tells whether the buffer is plainly sound, and if so sets its hull.
  template <Effort kEffort, std::size_t kIndex>
  [[gnu::always_inline]] static bool is_sound(const Call &call, Site &site, Range &hull) {
    static constexpr const BufferRule &kRule = kSpec.buffers[kIndex];
    static_assert(kRule.extent == Extent::Elements && kRule.peers == Peers::Remote &&
                  kRule.when == When::Always);
    constexpr bool kIsThorough = kEffort == Effort::Thorough;
    core::ThreadIndex &index = *call.context->index;
    Plan &plan = site.plans[kIndex];
    const BufferArguments given{call[kRule.address], call[kRule.count],
                                call.get<MPI_Datatype>(kRule.type)};
    if (!plan.covers<kEffort>(given, hull)) [[unlikely]] {
      // No zone holds MPI_IN_PLACE, since a plan for it is never made.
      if (!kIsThorough || pointer_to(given.address) == MPI_IN_PLACE) return false;
      const bool is_covered = (plan.find_hull(given, hull) && plan.follow(hull, index)) ||
                              (site.renew(kIndex, call.scope) && plan.find_hull(given, hull));
      if (!is_covered) return false;
    }
    return plan.passes_guards(kBinding, site) &&
           !(kIsThorough ? plan.conflicts(hull, kRule.writes, index)
                         : index.may_conflict(hull, kRule.writes));
  }

  template <Effort kEffort>
  [[gnu::always_inline]] static int use_by_plan(const Call &call, Site &site) {
    std::array<Range, kBuffers> guarded{};
    if (!are_sound<kEffort>(call, site,
                            [&](auto i) __attribute__((always_inline)) {
                              if (!applies(call, kSpec.buffers[i]) ||
                                  call[kSpec.buffers[i].count] <= 0)
                                return true;
                              Range hull;
                              if (!is_sound<kEffort, i>(call, site, hull)) return false;
                              if (site.plans[i].use().has_guards)
                                guarded[i] = site.plans[i].use().object.bytes;
                              return true;
                            }) ||
        (kEffort == Effort::Thorough && has_exposed_dead_memory)) [[unlikely]]
      return give_up<kEffort, use_buffers>(call, site);
    const int result = forward<kEffort>(call);
    if (!for_each_buffer([&](auto i) __attribute__((always_inline)) {
          return guarded[i].end == 0 || core::guards_are_intact(core::Object{guarded[i]});
        })) [[unlikely]]
      Call::out_of_line<judge_guards_after>(call.scope, nullptr);
    return result;
  }

  [[gnu::always_inline]] static Word *arguments_of(Record *record) {
    return reinterpret_cast<Word *>(reinterpret_cast<std::byte *>(record) + size_of_record(kSpec));
  }
  [[gnu::always_inline]] static core::Buffer *buffers_of(Record *record) {
    return reinterpret_cast<core::Buffer *>(arguments_of(record) + kArguments);
  }

  /// Returns a spare record that describes the call, or null unless all is plainly sound.
  template <Effort kEffort>
  [[gnu::always_inline]] static Record *prepare(const Call &call, Site &site) {
    SpareRecords &records = call.context->records;
    Record *record = records.first(kRow);
    if (record == nullptr) [[unlikely]] {
      if constexpr (kEffort == Effort::Quick) return nullptr;
      record = records.make(kBinding, kRow, *call.context->index);
    }
    std::array<Range, kBuffers> hulls;
    if (!are_sound<kEffort>(call, site,
                            [&](auto i) __attribute__((always_inline)) {
                              constexpr Parameter kPeer = kSpec.buffers[i].peer;
                              if (call[kSpec.buffers[i].count] <= 0 ||
                                  (kPeer != Parameter::none && call[kPeer] == MPI_PROC_NULL) ||
                                  !is_sound<kEffort, i>(call, site, hulls[i])) [[unlikely]]
                                return false;
                              site.plans[i].template describe<kEffort>(buffers_of(record)[i].use,
                                                                       hulls[i]);
                              return true;
                            }) ||
        (kBuffers == 2 && hulls.front().begin < hulls.back().end &&
         hulls.back().begin < hulls.front().end)) [[unlikely]]
      return nullptr;
    records.pop(record, kRow);
    record->posting.origin = site.stack();
    return record;
  }

  [[gnu::always_inline]] static MPI_Request *request_of(const Call &call) {
    return kSpec.has(Parameter::request) ? call.get<MPI_Request *>(Parameter::request) : nullptr;
  }

  template <Effort kEffort>
  [[gnu::always_inline]] static int post_by_plan(const Call &call, Site &site) {
    constexpr bool kIsQuick = kEffort == Effort::Quick;
    Record *record = prepare<kEffort>(call, site);
    if (record == nullptr) [[unlikely]]
      return give_up<kEffort, post>(call, site);

    if (!kIsQuick) prepare_to_post(request_of(call));
    const annotations::Serial before_steps = kIsQuick ? 0 : annotations::latest_post();
    const int result = forward<kEffort>(call);
    annotations::leave_steps_to(*record, before_steps);
    if (kIsQuick ? result != MPI_SUCCESS : !has_posted(result, request_of(call))) [[unlikely]] {
      SpareRecords::discard(record);
      return result;
    }

    // The rest is done while the message travels.
    record->posting.call_number = this_thread.calls.begun;
    if (kSpec.has_epoch() && requests_need_locks()) record->may_end_twice = true;
    __builtin_memcpy(arguments_of(record), call.arguments, kArguments * sizeof(Word));
    if constexpr (!kSpec.buffers[0].writes)
      kIsQuick ? core::take_checksum_of_run(*buffers_of(record))
               : core::take_plain_checksum(*buffers_of(record));
    // A fiber may have changed threads during the call.
    if (call.context != this_thread.planner ||
        !try_to_index<kIsQuick>(record, *call.context->index)) [[unlikely]]
      post_as_ordinary(*record);
    if constexpr (kSpec.has_epoch()) {
      record->handle = 0;
      join_epoch(call, static_cast<EpochRecord *>(record));
    } else {
      add_request(record, *request_of(call));
    }
    return MPI_SUCCESS;
  }

  template <bool kAreRuns>
  [[gnu::always_inline]] static bool try_to_index(Record *record, core::ThreadIndex &index) {
    if constexpr (kBuffers == 1)
      return index.try_to_add<kAreRuns, kSpec.buffers[0].writes>(buffers_of(record));
    else
      return index.try_to_add<kAreRuns, false, true>(buffers_of(record));
  }
};

} // namespace reqsan::mpi
