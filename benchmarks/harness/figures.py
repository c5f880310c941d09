"""What a measurement comes to."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Optional

from .building import Program
from .catalog import REQSAN, Scale

METHOD = (
    "A run's time is that of its fastest slice. Each round sets a variant against the native run "
    "of the same round. A figure is the median over the rounds, and its spread is the quartiles."
)


@dataclass(frozen=True)
class Figure:
    workload: str
    variant: str
    quantity: str
    scale: Scale
    native: float  # or the variant's own time in the workload's baseline
    measured: float
    against_native: float
    quartiles: Optional[tuple[float, float]] = None
    target: Optional[float] = None
    rounds: Sequence[float] = ()

    @property
    def is_met(self) -> Optional[bool]:
        return None if self.target is None else self.against_native <= self.target


def figure_of(
    program: Program,
    quantity: str,
    values: Sequence[float],
    native: Sequence[float],
    scale: Scale = Scale.RATIO,
    target: Optional[float] = None,
) -> Figure:
    """The values are by round. The target holds for the default build alone."""
    rounds = list(map(scale.compare, values, native))
    return Figure(
        workload=program.workload.name,
        variant=program.variant.name,
        quantity=quantity,
        scale=scale,
        native=statistics.median(native),
        measured=statistics.median(values),
        against_native=statistics.median(rounds),
        quartiles=_quartiles(rounds),
        target=target if program.variant is REQSAN else None,
        rounds=rounds,
    )


def _quartiles(values: Sequence[float]) -> Optional[tuple[float, float]]:
    if len(values) < 2:
        return None
    lower, _, upper = statistics.quantiles(values, n=4, method="inclusive")
    return lower, upper
