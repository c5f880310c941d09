// The Fortran bindings convert some arguments into memory of their own, which they give up when
// they see fit. That is no defect of the program's.
#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

namespace detail {
bool is_converted(Call call, Parameter parameter, bool holds_handles);
}

/// Tells whether this argument is such a copy. Tools may lie between the binding and the runtime.
[[gnu::always_inline]] inline bool is_copied_by_fortran_binding(const Call &call,
                                                                Parameter parameter) {
  const bool holds_handles = parameter == Parameter::sendtypes ||
                             parameter == Parameter::recvtypes || parameter == Parameter::newcomm;
  // A copy outlives a blocking call, so only calls that post are affected.
  return (holds_handles || info_of(parameter).role == Role::Array) && call.spec().posts() &&
         detail::is_converted(call, parameter, holds_handles);
}

} // namespace reqsan::mpi
