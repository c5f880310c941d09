#include "checks/frames/fake_frames.h"

#include "base/sanitizer_interface.h"
#include "core/index/buffer_index.h"
#include "platform/unwind/frame_rule.h"

namespace reqsan::frames {
namespace {

// This bound exceeds the frame of the ASan function that hands out a fake frame.
constexpr Address kMostDepthBelowFrame = 256;

/// A fake frame opens with a mark, a description, its function and its depth. Compilers write the
/// first three themselves, so the layout cannot change.
Address function_of(const void *variables) { return static_cast<const Address *>(variables)[-2]; }

} // namespace

bool FakeFrame::goes_with(Range frame, Address code) const {
  return Range{frame.begin - kMostDepthBelowFrame, frame.end}.contains(depth) &&
         function == function_at(code - 1);
}

std::vector<FakeFrame> fake_frames_with_buffers() {
  std::vector<FakeFrame> frames;
  if (&__asan_get_current_fake_stack == nullptr || core::buffer_index.empty()) return frames;
  void *fake_stack = __asan_get_current_fake_stack();
  if (fake_stack == nullptr) return frames;
  core::buffer_index.for_each_over(
      kAddressSpace, core::kAnyActivity, [&](const core::Buffer &buffer) {
        void *begin = nullptr;
        void *end = nullptr;
        const void *depth =
            __asan_addr_is_in_fake_stack(fake_stack, pointer_to(buffer.hull().begin), &begin, &end);
        if (depth != nullptr && (frames.empty() || frames.back().bytes.begin != address_of(begin)))
          frames.push_back(
              {{address_of(begin), address_of(end)}, function_of(begin), address_of(depth)});
        return true;
      });
  return frames;
}

} // namespace reqsan::frames
