#pragma once

namespace reqsan::tools {

/// Stops a thread of another process for as long as this object lives. No signal is sent for that,
/// so the thread runs on even if this process is killed.
class HeldThread {
public:
  /// Throws std::runtime_error, with the cause, if the thread is there but cannot be stopped.
  explicit HeldThread(int id);
  HeldThread(const HeldThread &) = delete;
  HeldThread &operator=(const HeldThread &) = delete;
  ~HeldThread();

  [[nodiscard]] bool has_ended() const { return has_ended_; }

private:
  void seize();
  void await_stop();

  int id_;
  long signal_ = 0; // This signal was on its way to the thread.
  bool has_ended_ = false;
};

} // namespace reqsan::tools
