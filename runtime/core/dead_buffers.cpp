#include "core/dead_buffers.h"

#include "base/check.h"
#include "base/spin_lock.h"
#include "base/thread_state.h"

#include <algorithm>
#include <mutex>

namespace reqsan::core {
namespace {

// The list is capped because each library call walks it, and more entries would tell nothing new.
constexpr std::size_t kMostDeadBuffers = 4096;

struct Entry {
  std::uint32_t thread;
  DeadBuffer dead;
};

constinit SpinLock lock;
constinit std::vector<Entry> *entries = nullptr;

} // namespace

void add_dead_buffer(const Buffer &buffer) {
  CHECK(buffer.death != nullptr);
  const std::lock_guard guard(lock);
  if (entries == nullptr) entries = new std::vector<Entry>;
  if (entries->size() == kMostDeadBuffers) return;
  entries->push_back(
      {thread_number(),
       {&buffer.operation(), buffer.operation().handle, Evidence(buffer), *buffer.death}});
  dead_buffer_count = entries->size();
}

std::vector<DeadBuffer> dead_buffers_of_this_thread() {
  std::vector<DeadBuffer> found;
  const std::lock_guard guard(lock);
  for (Entry &entry : *entries) {
    if (entry.thread != thread_number()) continue;
    found.push_back(entry.dead);
    entry.dead.was_asked_about = true;
  }
  return found;
}

bool has_dead_buffers(const Operation *operation) {
  const std::lock_guard guard(lock);
  return std::ranges::any_of(*entries,
                             [&](const Entry &entry) { return entry.dead.operation == operation; });
}

[[gnu::noinline]] void forget_dead_buffers(const Operation *operation) {
  const std::lock_guard guard(lock);
  if (entries == nullptr) return;
  std::erase_if(*entries, [&](const Entry &entry) { return entry.dead.operation == operation; });
  dead_buffer_count = entries->size();
}

} // namespace reqsan::core
