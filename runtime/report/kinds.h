// The kinds of report, for whatever lists them or checks their spelling.
#pragma once

#include <string_view>

namespace reqsan::report {

struct KindRow {
  std::string_view name;
  std::string_view meaning;
};

inline constexpr KindRow kKinds[] = {
    {"request-outlives-stack", "A stack object dies while an operation on it is pending"},
    {"request-outlives-heap", "A heap block or mapping dies while an operation on it is pending"},
    {"dead-buffer-posted", "A persistent request is started after its buffer died"},
    {"dead-frame-write", "The library writes to a dead stack buffer"},
    {"canary-clobbered", "The guard bytes beside a stack buffer have changed"},
    {"buffer-overflow", "An operation is posted on bytes outside its object"},
    {"buffer-overlap", "An operation shares bytes with a pending one, and either writes"},
    {"buffer-in-flight", "The program touches the buffer of a pending operation"},
    {"request-leak", "An operation is still pending at MPI_Finalize"},
    {"crash", "A fatal signal arrives"},
    {"exit-without-finalize", "A rank exits between MPI_Init and MPI_Finalize"},
    {"hang", "An MPI call takes longer than hang_timeout"},
};

/// These are known by their stack. Their operations merely happened to be pending.
constexpr bool is_incident(std::string_view kind) {
  return kind == "crash" || kind == "exit-without-finalize" || kind == "hang";
}

/// These may follow from an earlier report on the same operation.
constexpr bool is_damage(std::string_view kind) {
  return kind == "dead-frame-write" || kind == "canary-clobbered";
}

} // namespace reqsan::report
