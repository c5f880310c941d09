"""What is measured. A new workload or variant is one row here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Optional


class Scale(Enum):
    """How a figure is set against the native one."""

    RATIO = "ratio"
    EXTRA_NS = "extra_ns"
    EXTRA_MS = "extra_ms"
    EXTRA_MB = "extra_mb"
    EXTRA_BYTES = "extra_bytes"

    def compare(self, value: float, native: float) -> float:
        return value / native if self is Scale.RATIO else value - native


@dataclass(frozen=True)
class Workload:
    name: str
    source: str  # in workloads/
    unit: str  # the piece of work that the times are for
    target: Optional[float] = None  # the most that ReqSan may cost
    ranks: int = 1
    size: int = 0  # its argument
    flags: tuple[str, ...] = ()
    scale: Scale = Scale.RATIO
    # Each variant is set against its own run of that workload, and not against native.
    baseline: Optional["Workload"] = None
    # On one rank, since a rank that waits for another runs any number of them.
    counts_instructions: bool = False
    has_build_costs: bool = False

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Variant:
    name: str
    has_reqsan: bool = False  # compiled in
    is_preloaded: bool = False
    flags: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    runner: tuple[str, ...] = ()
    most_rounds: Optional[int] = None


ONE_INT = Workload("one-int", "one_int.c", "exchange", 2.0, counts_instructions=True)
UNCROWDED = Workload("uncrowded", "one_int.c", "exchange", ranks=2)
CROWDED = Workload(
    "crowded", "one_int.c", "exchange", 1.5, ranks=2, size=200_000, baseline=UNCROWDED
)
WORKLOADS = (
    Workload("stencil", "stencil.c", "step", 1.01, ranks=2, counts_instructions=True),
    Workload(
        "small-stencil",
        "stencil.c",
        "step",
        ranks=2,
        flags=("-DSIDE=256",),
        counts_instructions=True,
    ),
    Workload("cg", "conjugate_gradient.c", "iteration", 1.01, ranks=2, counts_instructions=True),
    Workload(
        "calls",
        "interpreter.cpp",
        "statement",
        1.03,
        counts_instructions=True,
        has_build_costs=True,
    ),
    Workload("calls-and-free", "busy_frees.cpp", "free", 1.15, counts_instructions=True),
    Workload("free", "small_frees.c", "free", 7.0, scale=Scale.EXTRA_NS),
    Workload("ping-pong", "ping_pong.c", "trip", 1.10, ranks=2, size=8),
    Workload("ping-pong-1mb", "ping_pong.c", "trip", 1.02, ranks=2, size=1 << 20),
    ONE_INT,
    CROWDED,
    Workload("polling", "polling.c", "poll", 1.5, counts_instructions=True),
)

# Measured as whole processes.
START_UP = Workload("start-up", "start_up.c", "process", 5.0, scale=Scale.EXTRA_MS)
MEMORY = Workload("memory", "start_up.c", "process", 4.0, scale=Scale.EXTRA_MB)
CROWDED_TARGET_MB = 4.0 + 256 * CROWDED.size / 1e6
GROWTH_REQUESTS = 10**8
GROWTH_TARGET_MB = 0.3  # what two equal runs may differ by
COMPILE_TIME_TARGET = 1.05
TEXT_SIZE_TARGET = 1.30

# UCX's memory hooks crash under ASan, and MPI libraries leak.
ASAN_ENVIRONMENT = {"UCX_MEM_EVENTS": "no", "ASAN_OPTIONS": "detect_leaks=0"}
VALGRIND_ENVIRONMENT = {"UCX_MEM_EVENTS": "no", "SLICES": "2"}

NATIVE = Variant("native")
REQSAN = Variant("reqsan", has_reqsan=True)
VARIANTS = (
    REQSAN,
    Variant("run", is_preloaded=True),
    Variant("accesses", has_reqsan=True, flags=("--reqsan-accesses",), most_rounds=5),
    Variant("asan", flags=("-fsanitize=address",), environment=ASAN_ENVIRONMENT, most_rounds=5),
    Variant(
        "valgrind", runner=("valgrind", "--quiet"), environment=VALGRIND_ENVIRONMENT, most_rounds=2
    ),
)
