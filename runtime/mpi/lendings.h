#pragma once

#include "mpi/call.h"
#include "support/inline_vector.h"

namespace reqsan::mpi {

struct PeerList;

/// The memory that a call hands to the library on this rank: its buffers, and its arrays of counts,
/// displacements and types. It reads no argument that is not significant, and leaves invalid ones
/// for the library to refuse.
class Lendings {
public:
  explicit Lendings(const Call &call);

  /// None is empty.
  [[nodiscard]] std::span<core::Lending> items() { return list_.items(); }

  /// False if a datatype could not be decoded.
  [[nodiscard]] bool are_complete() const { return are_complete_; }

private:
  [[nodiscard]] bool applies(const BufferRule &rule) const;
  [[nodiscard]] bool includes(Parameter parameter) const;
  void add(Parameter parameter, core::Footprint footprint, bool writes);
  /// False if the array is missing.
  bool add_array(Parameter parameter, int length);

  // These are relative to the buffer's address.
  core::Footprint footprint_of(const BufferRule &rule);
  core::Footprint collective_footprint(const BufferRule &rule);
  core::Footprint displaced_blocks(const BufferRule &rule, const PeerList &peers);
  core::Footprint elements(MPI_Datatype type, Word count, Word skipped = 0);

  const Call &call_;
  InlineVector<core::Lending, 8> list_; // MPI_Ialltoallw has the most
  bool are_complete_ = true;
};

} // namespace reqsan::mpi
