#include "checks/late_writes/moved_results.h"

#include <algorithm>
#include <cstring>

namespace reqsan::mpi {
namespace {

Word result_count(const Call &call, Parameter parameter) {
  const Role role = info_of(parameter).role;
  // MPI_Comm_idup writes its result after it has returned.
  if (call.spec().buffers[0].address == parameter || call[parameter] == 0) return 0;
  if (role == Role::Results) return std::max<Word>(call[Parameter::count], 0);
  return role == Role::Result ? 1 : 0;
}

} // namespace

MovedResults::MovedResults(const Call &call, Range danger) {
  const CallSpec &spec = call.spec();
  for (std::size_t i = 0; i < spec.arity; ++i) {
    arguments_[i] = call.arguments[i];
    const Parameter parameter = spec.parameters[i];
    const Word count = result_count(call, parameter);
    auto *home = from_word<std::byte *>(arguments_[i]);
    const std::size_t size = count * call.binding.pointee_sizes[i];
    if (Range::of(home, size).overlaps(danger))
      arguments_[i] = to_word(moved_.emplace_back(Moved{home, {home, home + size}}).bytes.data());
    if (!spec.posts() &&
        (parameter == Parameter::request || parameter == Parameter::array_of_requests)) {
      requests_ = from_word<const MPI_Request *>(arguments_[i]);
      requests_before_.assign(requests_, requests_ + count);
    }
  }
}

bool MovedResults::has_freed(MPI_Request handle) const {
  const auto place = std::ranges::find(requests_before_, handle);
  return place != requests_before_.end() &&
         requests_[place - requests_before_.begin()] == MPI_REQUEST_NULL;
}

void MovedResults::copy_back() const {
  for (const Moved &moved : moved_) std::memcpy(moved.home, moved.bytes.data(), moved.bytes.size());
}

} // namespace reqsan::mpi
