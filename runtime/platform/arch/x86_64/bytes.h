// Ways to read memory that plain C++ cannot express, or not as cheaply. No sanitizer sees them.
#pragma once

#include "common/support/range.h"

#include <emmintrin.h>

namespace reqsan {

/// Returns whether the 32 bytes at each of the two addresses are all copies of `word`.
[[gnu::no_sanitize_address]] inline bool are_filled_with(std::uint64_t word, Address first,
                                                         Address second) {
  const __m128i expected = _mm_set1_epi64x(static_cast<long long>(word));
  const auto *before = static_cast<const __m128i_u *>(pointer_to(first));
  const auto *after = static_cast<const __m128i_u *>(pointer_to(second));
  const __m128i changes =
      (_mm_loadu_si128(before) ^ expected) | (_mm_loadu_si128(before + 1) ^ expected) |
      (_mm_loadu_si128(after) ^ expected) | (_mm_loadu_si128(after + 1) ^ expected);
  return _mm_movemask_epi8(_mm_cmpeq_epi8(changes, _mm_setzero_si128())) == 0xffff;
}

/// Loads eight bytes at any offset at once, while other threads may write. Each byte is read whole.
[[gnu::always_inline]] inline std::uint64_t load_eight_bytes(const void *base, std::size_t offset) {
  std::uint64_t bytes = 0;
  asm volatile("movq (%1, %2), %0" : "=r"(bytes) : "r"(base), "r"(offset));
  return bytes;
}

/// Unlike memcpy, which ASan intercepts, this may cross the red zones of frames.
inline void copy_unchecked(void *to, const void *from, std::size_t size) {
  asm volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

} // namespace reqsan
