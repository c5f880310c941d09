#include "mpi/one_sided/epochs.h"

#include "base/check.h"
#include "base/spin_lock.h"
#include "mpi/one_sided/library_memory.h"
#include "mpi/one_sided/windows.h"

#include <bit>

#include <pthread.h>

namespace reqsan::mpi {
namespace {

// A window's accesses are listed by target, so that flushing one rank does not visit them all.
constexpr unsigned kTargetLists = 63;
constexpr unsigned kListWithoutTarget = kTargetLists;
constexpr std::uint64_t kAllTargets = ~std::uint64_t{0} >> 1U;
constexpr std::uint64_t kWithoutTarget = ~kAllTargets;
constexpr unsigned kSlotBits = 5;
constexpr Word kAttachedBuffer = -1; // the process has one, so it needs no handle

struct Slot {
  SpinLock lock{LockRank::Epochs};
  /// This mutex is held from taking records until they have ended. Another thread's flush may cover
  /// the same records, and must not return before then.
  pthread_mutex_t completing = PTHREAD_MUTEX_INITIALIZER;
  std::uint64_t lists_in_use = 0;
  std::array<EpochRecord *, kTargetLists + 1> lists{};
};

constinit std::array<Slot, std::size_t{1} << kSlotBits> slots;

Slot &slot_of(Word context) { return slots[hash_to_bits(context, kSlotBits)]; }

unsigned list_of_target(Word rank) { return static_cast<std::size_t>(rank) % kTargetLists; }

/// Returns the call's window, file, communicator or session. If the call takes a pointer to the
/// handle, the value is valid only while that object exists.
Word context_of(const Call &call) {
  if (call.has(Parameter::win)) return call[Parameter::win];
  if (call.has(Parameter::fh)) return call[Parameter::fh];
  const Effect effect = call.spec().effect;
  if (effect == Effect::AttachesBuffer || effect == Effect::DetachesBuffer) {
    if (call.has(Parameter::comm)) return call[Parameter::comm];
    return call.has(Parameter::session) ? call[Parameter::session] : kAttachedBuffer;
  }
  // All three kinds of handle are ints in MPICH, and pointers in Open MPI.
  const auto *handle = call.get<const MPI_Win *>(Parameter::handle);
  return handle != nullptr ? to_word(*handle) : 0;
}

Word argument_of(const Record &record, Parameter parameter) {
  return record.arguments()[record.spec().position(parameter)];
}

void unlink(Slot &slot, EpochRecord *record) {
  CHECK(slot.lock.is_held_by_this_thread());
  CHECK(record->link_in_epoch != nullptr);
  *record->link_in_epoch = record->next_in_epoch;
  if (record->next_in_epoch != nullptr)
    record->next_in_epoch->link_in_epoch = record->link_in_epoch;
  record->link_in_epoch = nullptr;
  if (slot.lists[record->epoch_list] == nullptr)
    slot.lists_in_use &= ~(std::uint64_t{1} << record->epoch_list);
}

/// Unlinks the chosen records and returns them, linked by next_in_epoch.
template <typename Choose> EpochRecord *take_if(Slot &slot, std::uint64_t lists, Choose choose) {
  EpochRecord *chosen = nullptr;
  const std::lock_guard guard(slot.lock);
  for (lists &= slot.lists_in_use; lists != 0; lists &= lists - 1) {
    for (EpochRecord *next = slot.lists[std::countr_zero(lists)]; next != nullptr;) {
      EpochRecord *record = std::exchange(next, next->next_in_epoch);
      if (!choose(*record)) continue;
      unlink(slot, record);
      record->next_in_epoch = std::exchange(chosen, record);
    }
  }
  return chosen;
}

template <typename Visit> void for_each_of(Slot &slot, std::uint64_t lists, Visit visit) {
  take_if(slot, lists, [&](EpochRecord &record) {
    visit(record);
    return false;
  });
}

/// The records that a call ends.
struct Selection {
  explicit Selection(const Call &call) : call(call), context(context_of(call)) {
    const Effect effect = call.spec().effect;
    if (effect == Effect::FreesWindow) lists |= kAllTargets;
    if (call.spec().ends_accesses())
      lists = call.has(Parameter::rank) ? std::uint64_t{1} << list_of_target(call[Parameter::rank])
                                        : kAllTargets;
  }

  bool operator()(const EpochRecord &record) const {
    if (record.context != context) return false;
    if (call.has(Parameter::rank))
      return argument_of(record, Parameter::target_rank) == call[Parameter::rank];
    return !call.has(Parameter::base) ||
           argument_of(record, Parameter::base) == call[Parameter::base];
  }

  const Call &call;
  Word context;
  std::uint64_t lists = kWithoutTarget;
};

/// The operations end even if the call fails, since then nobody knows what is still pending.
void complete_for(const Call &call) {
  const Selection selection(call);
  Slot &slot = slot_of(selection.context);
  pthread_mutex_lock(&slot.completing);
  for (EpochRecord *next = take_if(slot, selection.lists, selection); next != nullptr;) {
    EpochRecord *record = std::exchange(next, next->next_in_epoch);
    judge_unused_window_memory(*record);
    disown(record, call.lazy_stack());
  }
  pthread_mutex_unlock(&slot.completing);
}

/// Checksums are settled first, since other ranks may begin their next epoch, and write to this
/// rank's window, before the call returns.
void settle_checksums_for(const Call &call) {
  const Selection selection(call);
  for_each_of(slot_of(selection.context), selection.lists, [&](EpochRecord &record) {
    if (selection(record)) core::settle_checksums(record);
  });
}

} // namespace

void join_epoch(const Call &call, EpochRecord *record) {
  CHECK(record->spec().has_epoch());
  record->context = context_of(call);
  record->epoch_list = call.has(Parameter::target_rank)
                           ? list_of_target(call[Parameter::target_rank])
                           : kListWithoutTarget;
  if (record->spec().exposes_memory())
    adopt_window_memory(*record, from_word<MPI_Win>(record->context));
  Slot &slot = slot_of(record->context);
  const std::lock_guard guard(slot.lock);
  EpochRecord *&first = slot.lists[record->epoch_list];
  record->next_in_epoch = first;
  record->link_in_epoch = &first;
  if (first != nullptr) first->link_in_epoch = &record->next_in_epoch;
  first = record;
  slot.lists_in_use |= std::uint64_t{1} << record->epoch_list;
}

void leave_epoch(EpochRecord *record) {
  Slot &slot = slot_of(record->context);
  const std::lock_guard guard(slot.lock);
  if (record->link_in_epoch == nullptr) return;
  unlink(slot, record);
  --record->owners;
}

int end_epoch(const Call &call) {
  const auto complete = [](const void *ending) {
    complete_for(*static_cast<const Call *>(ending));
  };
  if (call.spec().effect == Effect::FreesWindow) {
    forget_window(call, context_of(call));
    // The window's attribute callbacks may free its memory, from inside this call.
    complete(&call);
    judge_memory_allocated_with(call, context_of(call));
    return call.forward();
  }
  if (call.spec().ends_accesses()) {
    note_synchronisation(call);
    settle_checksums_for(call);
  }
  const UnlessFinished at_any_exit(call.scope, complete, &call);
  return call.forward();
}

void detach_buffer_of_freed(const Call &call) { complete_for(call); }

void for_each_in_epochs(RecordVisitor visit) {
  for (Slot &slot : slots) for_each_of(slot, ~std::uint64_t{0}, visit);
}

void for_each_window_memory(Word window, FunctionRef<void(Record &)> visit) {
  for_each_of(slot_of(window), kWithoutTarget, [&](EpochRecord &record) {
    if (record.context == window && record.spec().exposes_memory()) visit(record);
  });
}

bool has_pending_access(Word window) {
  bool found = false;
  for_each_of(slot_of(window), kAllTargets,
              [&](const EpochRecord &record) { found = found || record.context == window; });
  return found;
}

std::vector<Record *> take_from_epochs(FunctionRef<bool(const Record &)> choose) {
  std::vector<Record *> all;
  for (Slot &slot : slots)
    for (EpochRecord *record = take_if(slot, ~std::uint64_t{0}, choose); record != nullptr;
         record = record->next_in_epoch)
      all.push_back(record);
  for (Record *record : all) judge_unused_window_memory(*record);
  return all;
}

} // namespace reqsan::mpi
