#include "mpi/spare_records.h"

#include "core/index/thread_index.h"

namespace reqsan::mpi {

SpareRecords::~SpareRecords() {
  for (Record *next : first_) {
    while (next != nullptr) {
      const RecordPointer record(std::exchange(next, from_word<Record *>(next->handle)));
      make_ordinary(*record);
    }
  }
}

Record *SpareRecords::make(const Binding &binding, Sides sides, const core::ThreadIndex &index) {
  const std::size_t buffers = (sides.reads ? 1 : 0) + (sides.writes ? 1 : 0);
  Record *record = make_record(binding, buffers, index.number).release();
  while (record->buffers.size() != buffers) {
    core::Buffer &buffer = record->add_buffer({});
    buffer.state = core::BufferState::InFlight;
    buffer.is_indexed = true;
  }
  record->spare_list = list_for(binding.spec, sides);
  record->plain_home = index.number;
  record->pending = true;
  record->owners = 1;
  push(record);
  return record;
}

void SpareRecords::make_ordinary(Record &record) {
  record.plain_home = Record::kNotPlain;
  record.pending = false;
  for (core::Buffer &buffer : record.buffers) buffer.is_indexed = false;
}

void SpareRecords::judge_and_destroy(Record *record, core::LazyStack stack) {
  make_ordinary(*record);
  if (stack.is_known())
    for (const core::Buffer &buffer : record->buffers) core::judge_completion(buffer, stack);
  core::DestroyOperation()(record);
}

} // namespace reqsan::mpi
