#include "fake_library.h"

#include "core/checksums.h"
#include "core/lifetimes.h"

void reqsan::core::raise(const Finding &finding) {
  test::CoreTest::findings.push_back(finding);
  if (test::CoreTest::at_finding) test::CoreTest::at_finding();
}

void reqsan::core::end_released_operations_in(Range /*object*/) {}
bool reqsan::core::defers_verdict(const Operation & /*operation*/) { return false; }
void reqsan::core::report_every_allocation() {}

namespace reqsan::test {
namespace {

const core::Library library{
    "fake", nullptr, [](const core::Operation *) { return CoreTest::abandoned_are_pending; }};
const core::CallInfo call{"fake_post", &library};

} // namespace

void CoreTest::SetUp() {
  findings.clear();
  at_finding = nullptr;
  abandoned_are_pending = true;
  pages_need_probing = false;
}

void CoreTest::TearDown() {
  for (const auto &operation : operations_) core::retire(*operation);
  EXPECT_TRUE(core::buffer_index.empty());
}

core::Operation &CoreTest::make(const core::Footprint &footprint, bool writes) {
  core::Operation &operation = *operations_.emplace_back(
      core::make_operation<core::Operation>(0, 2, core::buffer_index.own().number));
  operation.posting = {&call, new_stack(), nullptr, 0};
  operation.add_buffer({.footprint = footprint, .object = {}, .argument = "buf", .writes = writes});
  return operation;
}

core::Operation &CoreTest::post(const core::Footprint &footprint, bool writes) {
  core::Operation &operation = make(footprint, writes);
  core::post(operation, core::BufferState::InFlight);
  return operation;
}

void CoreTest::kill(Range object, core::Cause cause) {
  if (core::has_pending_buffer(object))
    core::judge_death({.object = {object}, .cause = cause, .stack = new_stack()});
}

} // namespace reqsan::test
