#include "core/dead_buffers.h"

#include "base/check.h"
#include "base/generation.h"
#include "base/spin_lock.h"
#include "base/thread_state.h"

#include <map>
#include <mutex>

namespace reqsan::core {
namespace {

// The list is capped because each library call copies its bytes, and more entries would tell
// nothing new.
constexpr std::size_t kMostDeadBuffers = 4096;

struct List {
  std::map<std::uint64_t, std::shared_ptr<ListedBuffer>> by_serial;
  std::multimap<const Operation *, ListedBuffer *> by_operation;
};

constinit SpinLock lock;
constinit List *list = nullptr;

} // namespace

void add_dead_buffer(const Buffer &buffer) {
  CHECK(buffer.death() != nullptr);
  const std::lock_guard guard(lock);
  if (list == nullptr) list = new List;
  if (list->by_serial.size() == kMostDeadBuffers) return;
  const Operation &operation = buffer.operation();
  const std::shared_ptr<ListedBuffer> entry(
      new ListedBuffer{.dead = {&operation, operation.handle, Evidence(buffer), *buffer.death()},
                       .thread = thread_number(),
                       .serial = ++dead_buffers_added});
  list->by_serial.emplace(entry->serial, entry);
  list->by_operation.emplace(&operation, entry.get());
  dead_buffer_count = list->by_serial.size();
  if (dead_buffer_count == 1) begin_generation();
}

std::vector<std::shared_ptr<const ListedBuffer>> dead_buffers_after(std::uint64_t serial) {
  std::vector<std::shared_ptr<const ListedBuffer>> found;
  const std::lock_guard guard(lock);
  if (list == nullptr) return found;
  for (auto entry = list->by_serial.upper_bound(serial); entry != list->by_serial.end(); ++entry)
    if (entry->second->thread == thread_number()) found.push_back(entry->second);
  return found;
}

std::vector<DeadBuffer> dead_buffers_of_this_thread() {
  std::vector<DeadBuffer> found;
  for (const auto &entry : dead_buffers_after(0)) found.push_back(entry->dead);
  return found;
}

[[gnu::noinline]] void forget_dead_buffers(const Operation *operation, bool was_cancelled) {
  const std::lock_guard guard(lock);
  if (list == nullptr) return;
  auto found = list->by_operation.lower_bound(operation);
  while (found != list->by_operation.end() && found->first == operation) {
    ListedBuffer &entry = *found->second;
    entry.was_cancelled = was_cancelled;
    entry.forgotten_at = ++dead_buffers_forgotten;
    found = list->by_operation.erase(found);
    list->by_serial.erase(list->by_serial.find(entry.serial));
    dead_buffer_count = list->by_serial.size();
  }
}

} // namespace reqsan::core
