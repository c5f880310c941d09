// How to mend each kind of defect, in the terms of the call and the argument that it concerns.
#pragma once

#include "core/finding.h"

#include <string>

namespace reqsan::report {

std::string hint_for(const core::Finding &finding);

/// Returns the buffer's position among its MPI call's arguments, from 0. An annotation has none.
std::optional<std::size_t> position_of_argument(const core::Evidence &evidence);

/// Tells whether the buffer is described by a count and a datatype, which may then have strides.
bool has_datatype(const core::Evidence &evidence);

} // namespace reqsan::report
