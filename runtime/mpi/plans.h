// A plan is what the runtime has worked out about the buffer of the calls from one stack: the shape
// of its datatype, its object or frame, and the safe zone that it lay in. Address and count are no
// part of it. A buffer that its plan covers can have none of the defects that a post is checked
// for, so the verdicts are not asked. Any other gets a new plan if it can, and else those verdicts.
#pragma once

#include "base/generation.h"
#include "checks/frames/frame_records.h"
#include "core/bounds.h"
#include "core/index/buffer_index.h"
#include "core/passed_objects.h"
#include "core/safe_zones.h"
#include "mpi/call.h"
#include "mpi/datatypes/datatypes.h"
#include "platform/unwind/stack_memos.h"

namespace reqsan::mpi {

struct Site;

/// One buffer of a call, as its arguments give it.
struct BufferArguments {
  Address address;
  Word count;
  MPI_Datatype type;
};

class Plan {
public:
  /// Tells whether the plan covers the buffer, and if so sets its hull. The count must be positive.
  /// `stamp` is the generation plus the number of the call's row.
  [[gnu::always_inline]] [[nodiscard]] bool covers(const BufferArguments &given,
                                                   std::uint64_t stamp, Range &hull) const {
    if (stamp != stamp_ || given.type != type_) [[unlikely]]
      return false;
    hull = hull_for(given);
    if (!zone_.contains(hull)) [[unlikely]]
      return false;
    const abi::PassedObject *entry = passed_entry_;
    if (entry == nullptr)
      return !core::any_objects_passed() || core::passed_object_at(given.address).info == nullptr;
    const core::Object &object = use_.object;
    return entry->info == object.info && address_of(entry->address) == object.bytes.begin &&
           entry->size == object_size_;
  }

  /// Makes the plan cover a buffer that has only moved to another block or mapping, if it can.
  bool follow(Address address, Word count, MPI_Datatype type, std::uint64_t stamp,
              core::ThreadIndex &index);

  /// Tells whether a covered buffer has intact guards, and conflicts with no buffer in flight. If
  /// so, it is now the last operation on its object (see core::remember_operation_on_object()).
  bool is_sound(Range hull, const core::CallInfo &call, const StackMemo &site,
                core::ThreadIndex &index) const;

  /// The result is true only if is_sound() would say so, and would have nothing to remember.
  [[gnu::always_inline]] [[nodiscard]] bool is_plainly_sound(Range hull, bool writes,
                                                             const StackMemo &site,
                                                             const core::ThreadIndex &index) const {
    return (!use_.has_guards ||
            (core::guards_are_intact(use_.object) && *last_origin_ == site.stack())) &&
           !index.may_conflict(hull, writes) && zone_.rivals == 0;
  }

  [[gnu::always_inline]] [[nodiscard]] Range hull_for(const BufferArguments &given) const {
    if (extent_ != 0) [[likely]]
      return {given.address, given.address + given.count * extent_};
    return given.count == count_ && is_type_live() ? hull_at_0_.shifted(given.address) : Range{};
  }

  /// Describes the covered buffer, in a use that has no pattern.
  [[gnu::always_inline]] void describe(core::BufferUse &use, Range hull) const {
    use.footprint.become_regular(piece_for(hull));
    use.take_after(use_);
  }

  [[nodiscard]] const core::BufferUse &use() const { return use_; }
  void forget() { stamp_ = 0; }

private:
  [[gnu::always_inline]] [[nodiscard]] core::Piece piece_for(Range hull) const {
    const core::Piece &shape = use_.footprint.piece();
    return {hull.begin, hull.size() - gaps_, shape.count, shape.stride};
  }

  [[gnu::always_inline]] [[nodiscard]] bool is_type_live() const { return !layout_->is_freed; }

  friend struct Site;

  bool renew(const LibraryCall &scope, const BufferRule &rule, Site &site, std::uint64_t stamp);
  bool renew_shape(const BufferArguments &given);

  std::uint64_t stamp_ = 0;
  MPI_Datatype type_{};
  Address extent_ = 0; // 0 unless the datatype is predefined, and any count of it makes one run
  // These three serve any other datatype.
  LayoutPointer layout_;
  Word count_ = 0;
  Range hull_at_0_;
  Address gaps_ = 0; // how much longer than one run the hull is
  bool may_join_objects_ = false;
  bool has_bounds_ = false; // of an object or a frame
  core::SafeZone zone_;
  const abi::PassedObject *passed_entry_ = nullptr; // null if the object is not known
  std::size_t object_size_ = 0;
  const Relaxed<const Stack *> *last_origin_ = nullptr;
  core::BufferUse use_; // the footprint's address and length mean nothing
};

/// All that a thread knows about one stack from which it calls MPI.
struct Site : StackMemo {
  std::array<Plan, 2> plans; // for the first two rules of the call's row
  frames::FrameNotes frames;

  /// Works a plan out anew, for the call with this scope and this number of its row. The result is
  /// false if no plan can cover the buffer.
  bool renew(std::size_t plan, const LibraryCall &scope, std::size_t row);

  void clear() {
    for (Plan &plan : plans) plan.forget();
    frames = {};
  }
};

} // namespace reqsan::mpi
