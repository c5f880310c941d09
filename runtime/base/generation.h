// The runtime caches what it has worked out about memory and other threads, and stamps
// it with the generation. Any rare event that could make some of that wrong begins a new one.
#pragma once

#include <atomic>
#include <cstdint>

namespace reqsan {

/// Generations lie this far apart, so that a stamp can hold a small number too.
inline constexpr std::uint64_t kGenerationStep = 64;

namespace detail {
alignas(64) inline constinit std::atomic<std::uint64_t> generation{kGenerationStep};
}

/// The result is never 0.
inline std::uint64_t generation() { return detail::generation.load(std::memory_order_acquire); }

/// Runs after the event.
inline void begin_generation() { detail::generation += kGenerationStep; }

} // namespace reqsan
