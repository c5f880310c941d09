#include "checks/late_writes/moved_results.h"

#include <cstring>

namespace reqsan::late_writes {
namespace {

using core::Word;
using mpi::Parameter;
using mpi::Role;

/// Returns the copy, which is in `room`.
std::byte *copy_into(std::vector<std::byte> &room, Range bytes) {
  if (std::ssize(room) < bytes.size()) room.resize(bytes.size());
  std::memcpy(room.data(), pointer_to(bytes.begin), bytes.size());
  return room.data();
}

} // namespace

void MovedResults::take(const WatchedCall &call, Range danger) {
  const mpi::CallSpec &spec = call.spec();
  std::memcpy(arguments_.data(), call.arguments, sizeof arguments_);
  moved_count_ = 0;
  request_count_ = 0;
  null_request_ = call.null_request;
  for (std::size_t i = 0; i < spec.arity; ++i) {
    if (call.pointee_sizes[i] == 0) continue;
    const Parameter parameter = spec.parameters[i];
    const Role role = info_of(parameter).role;
    if (role != Role::Result && role != Role::Results) continue;
    const Word count = role == Role::Results ? arguments_[spec.position(Parameter::count)] : 1;
    // MPI_Comm_idup writes its result after it has returned.
    if (spec.buffers[0].address == parameter || arguments_[i] == 0 || count <= 0) continue;

    const Range home{arguments_[i], arguments_[i] + count * call.pointee_sizes[i]};
    if (home.overlaps(danger)) {
      Moved &moved = moved_[moved_count_++];
      moved.home = home;
      arguments_[i] = address_of(copy_into(moved.bytes, home));
    }
    if (spec.posts() ||
        (parameter != Parameter::request && parameter != Parameter::array_of_requests))
      continue;
    requests_ = pointer_to(arguments_[i]);
    requests_are_ints_ = call.pointee_sizes[i] == sizeof(int);
    request_count_ = count;
    copy_into(requests_before_, home);
  }
}

Word MovedResults::request_in(const void *requests, std::size_t index) const {
  return requests_are_ints_ ? static_cast<const int *>(requests)[index]
                            : static_cast<const Word *>(requests)[index];
}

bool MovedResults::has_freed(Word request) const {
  for (std::size_t i = 0; i < request_count_; ++i)
    if (request_in(requests_before_.data(), i) == request)
      return request_in(requests_, i) == null_request_;
  return false;
}

void MovedResults::copy_back() const {
  for (std::size_t i = 0; i < moved_count_; ++i)
    std::memcpy(pointer_to(moved_[i].home.begin), moved_[i].bytes.data(), moved_[i].home.size());
}

} // namespace reqsan::late_writes
