#pragma once

#include "support/range.h"

#include <utility>

namespace reqsan::os {

/// Marks, for as long as it lives, that this thread is inside a call of the library. Callbacks nest
/// them. It lives on the stack, and is ended in good order if an error handler leaves by longjmp.
class LibraryCall {
public:
  explicit LibraryCall(const void *function = nullptr)
      : outer_(std::exchange(current_, this)), function_(function) {}
  /// Where the innermost call so far is known.
  LibraryCall(const void *function, LibraryCall *outer) : outer_(outer), function_(function) {
    current_ = this;
  }
  LibraryCall(const LibraryCall &) = delete;
  LibraryCall &operator=(const LibraryCall &) = delete;
  ~LibraryCall() { current_ = outer_; }

  /// The innermost, or null. A signal handler may call it.
  static LibraryCall *current() { return current_; }

  [[nodiscard]] LibraryCall *outer() const { return outer_; }

  /// Whatever the caller identifies the function by.
  [[nodiscard]] const void *function() const { return function_; }

  /// Ends this thread's calls whose frames a jump is about to leave.
  static void abandon_those_in(Range frames) {
    for (; current_ != nullptr && frames.contains(address_of(current_));
         current_ = current_->outer_)
      current_->abandon();
  }

private:
  friend class OutsideLibraryCalls;
  friend class UnlessFinished;

  void abandon() {
    if (abandon_ != nullptr) [[unlikely]]
      std::exchange(abandon_, nullptr)(context_);
  }

  static inline constinit thread_local LibraryCall *current_ = nullptr;
  LibraryCall *outer_;
  const void *function_;
  void (*abandon_)(const void *) = nullptr;
  const void *context_; // set along with abandon_
};

/// For as long as it lives, this thread counts as outside the library, which it has yet to enter.
class OutsideLibraryCalls {
public:
  OutsideLibraryCalls() = default;
  OutsideLibraryCalls(const OutsideLibraryCalls &) = delete;
  OutsideLibraryCalls &operator=(const OutsideLibraryCalls &) = delete;
  ~OutsideLibraryCalls() { LibraryCall::current_ = saved_; }

private:
  LibraryCall *saved_ = std::exchange(LibraryCall::current_, nullptr);
};

/// Runs `abandon(context)` if an exception or a longjmp leaves its scope before finish() is called.
class UnlessFinished {
public:
  UnlessFinished(LibraryCall &call, void (*abandon)(const void *), const void *context)
      : call_(call) {
    call.abandon_ = abandon;
    call.context_ = context;
  }
  UnlessFinished(const UnlessFinished &) = delete;
  UnlessFinished &operator=(const UnlessFinished &) = delete;
  ~UnlessFinished() {
    call_.abandon();
    call_.context_ = nullptr;
  }

  void finish() { call_.abandon_ = nullptr; }

private:
  LibraryCall &call_;
};

} // namespace reqsan::os
