#include "mpi/plans.h"

#include "core/index/access_filter.h"

namespace reqsan::mpi {

bool Plan::is_sound(Range hull, const core::CallInfo &call, const StackMemo &site,
                    core::ThreadIndex &index) const {
  if (use_.has_guards) {
    if (!core::guards_are_intact(use_.object)) return false;
    core::remember_operation_on_object(call, site.stack(), use_);
  }
  const core::Piece piece = piece_for(hull);
  if (index.may_conflict(hull, use_.writes) && index.conflicts(piece, use_.writes)) return false;
  return zone_.rivals == 0 || !core::buffer_index.rivals_conflict(zone_.rivals, piece, use_.writes);
}

bool Plan::follow(Address address, Word count, MPI_Datatype type, std::uint64_t stamp,
                  core::ThreadIndex &index) {
  const BufferArguments given{address, count, type};
  if (stamp != stamp_ || given.type != type_ || has_bounds_ || core::any_objects_passed())
    return false;
  const Range hull = hull_for(given);
  if (pointer_to(given.address) == MPI_IN_PLACE || hull.empty() || this_thread.stack.overlaps(hull))
    return false;
  const core::SafeZone *zone = made_on_demand(this_thread.zones).find(hull, index);
  if (zone == nullptr) return false;
  zone_ = *zone;
  use_.is_summed = zone_.is_readable && options.checksum != Checksum::Off;
  return true;
}

bool Plan::renew_shape(const BufferArguments &given) {
  const LayoutPointer &layout = layout_for_now(given.type);
  if (layout == nullptr || !layout->is_known) return false;
  const core::Footprint shape = layout->footprint_at(0, given.count);
  if (shape.empty() || shape.piece().pattern != nullptr) return false;
  type_ = given.type;
  layout_ = layout;
  extent_ = layout->is_plain && !layout->predefined_name.empty() ? layout->extent : 0;
  may_join_objects_ = layout->may_join_objects_with(given.count);
  count_ = given.count;
  hull_at_0_ = shape.hull();
  gaps_ = hull_at_0_.size() - shape.piece().length;
  use_.footprint.become_regular(shape.piece());
  use_.is_known_by_start = shape.is_contiguous();
  return true;
}

bool Plan::renew(const LibraryCall &scope, const BufferRule &rule, Site &site,
                 std::uint64_t stamp) {
  const CallSite &call = scope.site();
  const CallSpec &spec = static_cast<const Binding *>(call.function)->spec;
  const auto argument = [&](Parameter name) { return call.arguments[spec.position(name)]; };
  const BufferArguments given{argument(rule.address), argument(rule.count),
                              from_word<MPI_Datatype>(argument(rule.type))};
  if (pointer_to(given.address) == MPI_IN_PLACE) return false;
  const bool is_current = std::exchange(stamp_, 0) == stamp;
  if (core::accesses_are_checked) return false;
  const bool has_shape = is_current && given.type == type_ &&
                         (extent_ != 0 || (given.count == count_ && is_type_live()));
  if (!has_shape && !renew_shape(given)) return false;
  const Range hull = hull_for(given);

  passed_entry_ = core::passed_entry_around(given.address);
  use_.argument = info_of(rule.address).name;
  use_.writes = rule.writes;
  use_.object = {};
  use_.frame_record = 0;
  use_.has_guards = false;
  Range bounds;
  std::optional<core::Witness> of_frames;
  if (passed_entry_ != nullptr) {
    object_size_ = passed_entry_->size;
    bounds = Range::of(passed_entry_->address, object_size_);
    use_.set_object({bounds, passed_entry_->info});
    last_origin_ = &core::LastOperation::on(use_.object).origin;
  } else if (core::passed_object_at(given.address).info != nullptr) {
    return false;
  } else if (const frames::FrameNotes::Holder *holder = frames::holder_of(
                 hull, rule.writes, call.frame, site.frames,
                 spec.posts() ? core::UseEnds::AfterCall : core::UseEnds::WithCall)) {
    bounds = rule.writes ? holder->writable : holder->bytes;
    if (bounds.empty()) return false;
    use_.frame_record = holder->frame_record;
    of_frames.emplace(&this_thread.frame_records_version);
  }

  // Only a variable is sure to be one object.
  if (may_join_objects_ && passed_entry_ == nullptr) return false;
  has_bounds_ = !bounds.empty();
  const std::optional<core::SafeZone> zone =
      core::safe_zone_around(hull, bounds, core::buffer_index.own());
  if (!zone) return false;
  zone_ = *zone;
  if (of_frames && zone_.witness.holds()) zone_.witness = *of_frames;
  use_.is_summed = zone_.is_readable && options.checksum != Checksum::Off;
  stamp_ = stamp;
  return true;
}

[[gnu::flatten]] bool Site::renew(std::size_t plan, const LibraryCall &scope, std::size_t row) {
  const CallSpec &spec = static_cast<const Binding *>(scope.site().function)->spec;
  return plans[plan].renew(scope, spec.buffers[plan], *this, generation() + row);
}

} // namespace reqsan::mpi
