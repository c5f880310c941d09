#include "checks/late_writes/moved_results.h"

#include <algorithm>
#include <cstring>

namespace reqsan::late_writes {
namespace {

using core::Word;
using mpi::Parameter;

Word result_count(const WatchedCall &call, std::size_t position) {
  const mpi::CallSpec &spec = call.spec();
  const mpi::Role role = info_of(spec.parameters[position]).role;
  // MPI_Comm_idup writes its result after it has returned.
  if (spec.buffers[0].address == spec.parameters[position] || call.arguments[position] == 0)
    return 0;
  if (role == mpi::Role::Results)
    return std::max<Word>(call.arguments[spec.position(Parameter::count)], 0);
  return role == mpi::Role::Result ? 1 : 0;
}

} // namespace

MovedResults::MovedResults(const WatchedCall &call, Range danger)
    : null_request_(call.null_request) {
  const mpi::CallSpec &spec = call.spec();
  for (std::size_t i = 0; i < spec.arity; ++i) {
    arguments_[i] = call.arguments[i];
    const Parameter parameter = spec.parameters[i];
    const Word count = result_count(call, i);
    auto *home = pointer_to<std::byte>(arguments_[i]);
    const std::size_t size = count * call.pointee_sizes[i];
    if (Range::of(home, size).overlaps(danger))
      arguments_[i] =
          address_of(moved_.emplace_back(Moved{home, {home, home + size}}).bytes.data());
    if (spec.posts() ||
        (parameter != Parameter::request && parameter != Parameter::array_of_requests))
      continue;
    requests_ = arguments_[i];
    requests_are_ints_ = call.pointee_sizes[i] == sizeof(int);
    for (Word index = 0; index < count; ++index) requests_before_.push_back(request_at(index));
  }
}

Word MovedResults::request_at(std::size_t index) const {
  return requests_are_ints_ ? pointer_to<const int>(requests_)[index]
                            : pointer_to<const Word>(requests_)[index];
}

bool MovedResults::has_freed(Word request) const {
  const auto place = std::ranges::find(requests_before_, request);
  return place != requests_before_.end() &&
         request_at(place - requests_before_.begin()) == null_request_;
}

void MovedResults::copy_back() const {
  for (const Moved &moved : moved_) std::memcpy(moved.home, moved.bytes.data(), moved.bytes.size());
}

} // namespace reqsan::late_writes
