#include "mpi/record.h"

namespace reqsan::mpi {

RecordPointer make_record(const Binding &binding, std::size_t most_buffers, std::uint16_t home) {
  const std::size_t arguments = kept_arguments_of(binding.spec);
  RecordPointer record =
      binding.spec.has_epoch()
          ? RecordPointer(core::make_operation<EpochRecord>(arguments, most_buffers, home))
          : core::make_operation<Record>(arguments, most_buffers, home);
  record->posting.call = &binding;
  return record;
}

void disown(Record *record, core::LazyStack stack) {
  CHECK(record->owners != 0);
  core::retire(*record, stack);
  if (record->owners.load(std::memory_order_acquire) == 1 || record->owners.fetch_sub(1) == 1)
    core::DestroyOperation()(record);
}

} // namespace reqsan::mpi
