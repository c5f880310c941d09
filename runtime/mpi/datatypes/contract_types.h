// The datatypes of operations that a contract posts. The function with the contract may be part of
// the MPI library, hold its lock, and use handles that its public functions refuse. So unless the
// thread is known to be outside, these take no lock of the library's, and raise no error in it.
#pragma once

#include "core/operation.h"

namespace reqsan::mpi {

/// `caller` is an instruction of that function. A type that cannot be resolved gives one byte.
core::BufferUse use_by_contract(Address address, Address count, core::Word datatype,
                                  Address caller);

/// The MPI_Datatype that is stored there.
core::Word datatype_at(Address place);

std::string spell_contract_type(core::Word datatype);

} // namespace reqsan::mpi
