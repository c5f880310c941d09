// Makes MPI_X and PMPI_X from each row of calls.def. Both are defined, because the Fortran bindings
// call the second.
#include "entry/mpi/entry_points.h"

#include "checks/frames/frame_records.h"
#include "entry/mpi/intercept.h"
#include "mpi/binding.h"
#include "mpi/requests/completion.h"
#include "mpi/requests/fast_lane.h"
#include "platform/loader/next_symbol.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace reqsan::mpi {
namespace {

[[gnu::noinline]] int intercept_any(const Binding &binding, const EntryPoint &entry,
                                    Word *arguments, const void *frame) {
  return intercept<dispatch>(binding, entry.name, entry.next.load(std::memory_order_relaxed),
                             arguments, frame);
}

/// Programs poll with the test family, so its rows are folded into the code.
template <const Binding &kBinding>
[[gnu::noinline, gnu::flatten]] int intercept_completion(const EntryPoint &entry, Word *arguments,
                                                         const void *frame) {
  return intercept<wait_or_test>(kBinding, entry.name, entry.next.load(std::memory_order_relaxed),
                                 arguments, frame);
}

template <const Binding &kBinding, typename... Types>
[[gnu::always_inline]] inline bool try_fast_lane(int &result, void *function, const void *frame,
                                                 Types... values) {
  if constexpr (fast_lane::posts_for(kBinding.spec)) {
    return fast_lane::repeat_post<kBinding>(result, function, frame, values...);
  } else {
    const auto forward = [=] { return reinterpret_cast<int (*)(Types...)>(function)(values...); };
    const std::tuple<Types...> all(values...);
    if constexpr (kBinding.spec.has(Parameter::count))
      return fast_lane::wait(result, kBinding, frame, std::get<0>(all), std::get<1>(all), forward);
    else
      return fast_lane::wait(result, kBinding, frame, 1, std::get<0>(all), forward);
  }
}

template <const Binding &kBinding, typename... Types>
[[gnu::always_inline]] inline int take_general_way(Types... values, EntryPoint &entry,
                                                   const void *frame) {
  Arguments arguments;
  [[maybe_unused]] std::size_t position = 0;
  ((arguments[position++] = to_word(values)), ...);
  if constexpr (fast_lane::posts_for(kBinding.spec)) {
    int result = MPI_SUCCESS;
    if (fast_lane::post_anew(result, kBinding, entry.next.load(std::memory_order_relaxed),
                             arguments.data(), frame))
      return result;
  }
  if constexpr (kBinding.spec.effect == Effect::Completes)
    return intercept_completion<kBinding>(entry, arguments.data(), frame);
  else
    return intercept_any(kBinding, entry, arguments.data(), frame);
}

/// This stays out of line, so that it takes no registers from the fast lane.
template <const Binding &kBinding, typename... Types>
[[gnu::noinline]] int leave_fast_lane(Types... values, EntryPoint &entry, const void *frame) {
  return take_general_way<kBinding, Types...>(values..., entry, frame);
}

template <const Binding &kBinding, typename... Types>
[[gnu::always_inline]] inline int check_call(EntryPoint &entry, void *function, const void *frame,
                                             Types... values) {
  frames::check_frame_records(frame);
  if constexpr (fast_lane::posts_for(kBinding.spec) || fast_lane::waits_for(kBinding.spec)) {
    int result = MPI_SUCCESS;
    if (try_fast_lane<kBinding>(result, function, frame, values...)) [[likely]]
      return result;
    return leave_fast_lane<kBinding, Types...>(values..., entry, frame);
  } else {
    return take_general_way<kBinding, Types...>(values..., entry, frame);
  }
}

/// Entry points take whole registers, so that a call can go on to a library whose handles are wider
/// than this build's.
template <const Binding &kBinding, typename... Types, typename... Words>
[[gnu::always_inline]] inline int enter(Signature<int(Types...)> /*of the call*/, EntryPoint &entry,
                                        const void *frame, Words... words) {
  static_assert(sizeof...(Words) == sizeof...(Types), "the row and mpi.h differ in parameters");
  void *function = entry.next.load(std::memory_order_relaxed);
  if (function == nullptr) [[unlikely]] {
    function = resolve(kBinding, entry);
    if (entry.next.load(std::memory_order_relaxed) == nullptr)
      return reinterpret_cast<int (*)(Words...)>(function)(words...);
  }
  return check_call<kBinding, Types...>(entry, function, frame, from_word<Types>(words)...);
}

} // namespace
} // namespace reqsan::mpi

// REQSAN_EACH(f, call, a, b, c) is f(call, 3), f(call, 2), f(call, 1).
// clang-format off
#define REQSAN_EACH_0(f, call)
#define REQSAN_EACH_1(f, call) f(call, 1)
#define REQSAN_EACH_2(f, call) f(call, 2), REQSAN_EACH_1(f, call)
#define REQSAN_EACH_3(f, call) f(call, 3), REQSAN_EACH_2(f, call)
#define REQSAN_EACH_4(f, call) f(call, 4), REQSAN_EACH_3(f, call)
#define REQSAN_EACH_5(f, call) f(call, 5), REQSAN_EACH_4(f, call)
#define REQSAN_EACH_6(f, call) f(call, 6), REQSAN_EACH_5(f, call)
#define REQSAN_EACH_7(f, call) f(call, 7), REQSAN_EACH_6(f, call)
#define REQSAN_EACH_8(f, call) f(call, 8), REQSAN_EACH_7(f, call)
#define REQSAN_EACH_9(f, call) f(call, 9), REQSAN_EACH_8(f, call)
#define REQSAN_EACH_10(f, call) f(call, 10), REQSAN_EACH_9(f, call)
#define REQSAN_EACH_11(f, call) f(call, 11), REQSAN_EACH_10(f, call)
#define REQSAN_EACH_12(f, call) f(call, 12), REQSAN_EACH_11(f, call)
#define REQSAN_EACH_13(f, call) f(call, 13), REQSAN_EACH_12(f, call)
#define REQSAN_PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, count, ...) REQSAN_EACH_##count
#define REQSAN_EACH(f, call, ...) \
  REQSAN_PICK(__VA_ARGS__ __VA_OPT__(,) 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, )(f, call)
// clang-format on

#define REQSAN_DECLARATION(call, from_end) reqsan::mpi::Word argument_##from_end
#define REQSAN_NAME(call, from_end) argument_##from_end

// The namespace keeps the function apart from the one that mpi.h declares, under the same name.
#define REQSAN_ENTRY_POINT(symbol, name, call, Function, ...)                                      \
  namespace reqsan::mpi::exported {                                                                \
  [[gnu::visibility("default")]] int symbol(REQSAN_EACH(REQSAN_DECLARATION, call,                  \
                                                        __VA_ARGS__)) asm(#symbol);                \
  int symbol(REQSAN_EACH(REQSAN_DECLARATION, call, __VA_ARGS__)) {                                 \
    static constinit EntryPoint entry{Name::name};                                                 \
    const int result = enter<kBindingOf<table::call, Function>>(                                   \
        Signature<Function>(), entry,                                                              \
        __builtin_frame_address(0) __VA_OPT__(, ) REQSAN_EACH(REQSAN_NAME, call, __VA_ARGS__));    \
    asm volatile(""); /* no tail call: this frame is still being read */                           \
    return result;                                                                                 \
  }                                                                                                \
  }

#define REQSAN_ROW(prefix, call, ...)                                                              \
  REQSAN_ENTRY_POINT(prefix##call, Public, call, decltype(::P##prefix##call), __VA_ARGS__)         \
  REQSAN_ENTRY_POINT(P##prefix##call, Profiling, call, decltype(::P##prefix##call), __VA_ARGS__)

#define REQSAN_CALL(call, effect, buffers, ...) REQSAN_ROW(MPI_, call, __VA_ARGS__)
#define REQSAN_EXTENSION(call, effect, buffers, ...) REQSAN_ROW(MPIX_, call, __VA_ARGS__)

#pragma GCC diagnostic ignored "-Wdeprecated-declarations" // programs still call MPI_Keyval_create
#include "common/calls/calls.def"

bool reqsan::mpi::has_entry_point(std::string_view name) {
#undef REQSAN_ROW
#define REQSAN_ROW(prefix, call, ...) (#prefix #call),
  static constexpr std::string_view kNames[] = {
#include "common/calls/calls.def"
  };
  return std::ranges::find(kNames, name) != std::end(kNames);
}
