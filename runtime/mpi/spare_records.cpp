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

Record *SpareRecords::make(const Binding &binding, std::size_t row,
                           const core::ThreadIndex &index) {
  Record *record = make_record(binding, binding.spec.most_buffers, index.number).release();
  for (const BufferRule &rule : binding.spec.buffers) {
    if (rule.extent == Extent::None) break;
    core::Buffer &buffer = record->add_buffer({.footprint = {},
                                               .object = {},
                                               .argument = info_of(rule.address).name,
                                               .writes = rule.writes});
    buffer.state = core::BufferState::InFlight;
    buffer.is_indexed = true;
  }
  record->row = row;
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
