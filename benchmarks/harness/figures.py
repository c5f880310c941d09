"""Turns the times of the rounds into figures against native."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Optional

from .building import Program
from .catalog import Scale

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
    native: float
    measured: float
    against_native: float
    quartiles: Optional[tuple[float, float]] = None
    target: Optional[float] = None
    rounds: Sequence[float] = ()

    @property
    def is_met(self) -> Optional[bool]:
        return None if self.target is None else self.against_native <= self.target


def figures_of(programs: Sequence[Program], times: Sequence[Sequence[float]]) -> Iterator[Figure]:
    """Takes the variants of one workload, with the native one first."""
    native, *others = programs
    for program, own_times in zip(others, times[1:]):
        yield _time_figure(program, own_times, times[0])
    if native.workload.compares_text_size:
        for program in others:
            yield _text_size_figure(program, native)


def _time_figure(program: Program, times: Sequence[float], native: Sequence[float]) -> Figure:
    workload = program.workload
    rounds = list(map(workload.scale.compare, times, native))
    return Figure(
        workload=workload.name,
        variant=program.variant.name,
        quantity=f"ns/{workload.unit}",
        scale=workload.scale,
        native=statistics.median(native),
        measured=statistics.median(times),
        against_native=statistics.median(rounds),
        quartiles=_quartiles(rounds),
        target=workload.targets.get(program.variant.name),
        rounds=rounds,
    )


def _text_size_figure(program: Program, native: Program) -> Figure:
    return Figure(
        workload=program.workload.name,
        variant=program.variant.name,
        quantity="text bytes",
        scale=Scale.RATIO,
        native=native.text_bytes,
        measured=program.text_bytes,
        against_native=program.text_bytes / native.text_bytes,
    )


def _quartiles(values: Sequence[float]) -> Optional[tuple[float, float]]:
    if len(values) < 2:
        return None
    lower, _, upper = statistics.quantiles(values, n=4, method="inclusive")
    return lower, upper
