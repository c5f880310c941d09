"""What is measured. A new workload or variant is one row here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum


class Scale(Enum):
    """How a figure is set against the native one."""

    RATIO = "ratio"
    EXTRA_NS = "extra_ns"

    def compare(self, value: float, native: float) -> float:
        return value / native if self is Scale.RATIO else value - native


@dataclass(frozen=True)
class Workload:
    name: str
    source: str  # in workloads/
    unit: str  # the piece of work that the times are for
    ranks: int = 1
    scale: Scale = Scale.RATIO
    targets: Mapping[str, float] = field(default_factory=dict)  # the most allowed, by variant
    compares_text_size: bool = False


@dataclass(frozen=True)
class Variant:
    name: str
    has_reqsan: bool = False
    flags: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)


WORKLOADS = (
    Workload(
        "calls", "interpreter.cpp", "statement", targets={"reqsan": 1.05}, compares_text_size=True
    ),
    Workload("one-int", "one_int.c", "exchange", targets={"reqsan": 2.0}),
    Workload("blocking", "blocking_calls.c", "call", scale=Scale.EXTRA_NS),
    Workload("free", "small_frees.c", "free", scale=Scale.EXTRA_NS, targets={"reqsan": 7.0}),
    Workload("stencil", "stencil.c", "step", ranks=2),
)

# UCX's memory hooks crash under ASan, and MPI libraries leak.
ASAN_ENVIRONMENT = {"UCX_MEM_EVENTS": "no", "ASAN_OPTIONS": "detect_leaks=0"}

NATIVE = Variant("native")
VARIANTS = (
    Variant("reqsan", has_reqsan=True),
    Variant("accesses", has_reqsan=True, flags=("--reqsan-accesses",)),
    Variant("asan", flags=("-fsanitize=address",), environment=ASAN_ENVIRONMENT),
)
