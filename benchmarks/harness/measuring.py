"""The measurements of one workload."""

import resource
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from . import catalog
from .building import Program, build
from .catalog import NATIVE, REQSAN, Scale, Variant, Workload
from .figures import Figure, figure_of
from .running import count_instructions, in_turns, run_once, run_rounds
from .toolchain import Toolchain

MOST_COMPILE_ROUNDS = 7
MOST_MEMORY_ROUNDS = 3


@dataclass(frozen=True)
class Bench:
    toolchain: Toolchain
    work_dir: Path
    variants: Sequence[Variant]  # without the native one
    rounds: int
    counts_instructions: bool

    def measure(self, workload: Workload) -> Iterator[Figure]:
        if workload is catalog.START_UP:
            yield from self._start_up()
        elif workload is catalog.MEMORY:
            yield from self._memory()
        else:
            yield from self._times(workload)
        if workload.counts_instructions and self.counts_instructions and REQSAN in self.variants:
            native, checked = self._build(workload, [NATIVE, REQSAN])
            counts = [count_instructions(checked)], [count_instructions(native)]
            yield figure_of(checked, "instructions", *counts)
        if workload.has_build_costs:
            yield from self._build_costs(workload)

    def _build(self, workload: Workload, variants: Sequence[Variant]) -> list[Program]:
        return [build(workload, variant, self.toolchain, self.work_dir) for variant in variants]

    def _times(self, workload: Workload) -> Iterator[Figure]:
        programs = self._build(workload, self.variants)
        if workload.baseline:
            yardsticks = self._build(workload.baseline, self.variants)
        else:
            yardsticks = self._build(workload, [NATIVE])
        runs = run_rounds([*yardsticks, *programs], self.rounds)
        times = [[min(run.slices_ns) for run in series] for series in runs]
        for index, program in enumerate(programs):
            own, other = times[len(yardsticks) + index], times[index % len(yardsticks)]
            quantity = f"ns/{workload.unit}"
            yield figure_of(program, quantity, own, other, workload.scale, workload.target)

    def _start_up(self) -> Iterator[Figure]:
        workload = catalog.START_UP
        programs = self._build(workload, [NATIVE, *self.variants])
        runs = run_rounds(programs, self.rounds)
        native, *others = ([run.whole_ms for run in series] for series in runs)
        for program, times in zip(programs[1:], others):
            yield figure_of(program, "ms/process", times, native, workload.scale, workload.target)

    def _memory(self) -> Iterator[Figure]:
        variants = [NATIVE, *(variant for variant in self.variants if not variant.runner)]

        def peaks_of(workload: Workload) -> list[list[float]]:
            runs = run_rounds(self._build(workload, variants), min(self.rounds, MOST_MEMORY_ROUNDS))
            return [[run.peak_mb for run in series] for series in runs]

        idle, alone, crowded = map(peaks_of, (catalog.MEMORY, catalog.UNCROWDED, catalog.CROWDED))
        per_pending = [
            [(many - few) * 1e6 / catalog.CROWDED.size for few, many in zip(*pair)]
            for pair in zip(alone, crowded)
        ]
        for index, program in enumerate(self._build(catalog.MEMORY, variants[1:]), start=1):
            yield figure_of(
                program, "MB", idle[index], idle[0], Scale.EXTRA_MB, catalog.MEMORY.target
            )
            sizes = per_pending[index], per_pending[0]
            yield figure_of(program, "bytes/pending", *sizes, Scale.EXTRA_BYTES)
            peaks = crowded[index], crowded[0]
            yield figure_of(
                program, "MB, crowded", *peaks, Scale.EXTRA_MB, catalog.CROWDED_TARGET_MB
            )
            if program.variant is REQSAN:
                busy = replace(catalog.MEMORY, size=catalog.GROWTH_REQUESTS // 2)
                peak = run_once(replace(program, workload=busy)).peak_mb
                yield figure_of(
                    program,
                    "MB, 1e8 requests",
                    [peak],
                    [max(idle[index])],
                    Scale.EXTRA_MB,
                    catalog.GROWTH_TARGET_MB,
                )

    def _build_costs(self, workload: Workload) -> Iterator[Figure]:
        variants = [variant for variant in self.variants if variant.has_reqsan or variant.flags]
        programs = self._build(workload, [NATIVE, *variants])
        native, *others = in_turns(programs, min(self.rounds, MOST_COMPILE_ROUNDS), _compile_ms)
        for program, times in zip(programs[1:], others):
            yield figure_of(
                program, "compile ms", times, native, target=catalog.COMPILE_TIME_TARGET
            )
        for program in programs[1:]:
            sizes = [program.text_bytes()], [programs[0].text_bytes()]
            yield figure_of(program, "text bytes", *sizes, target=catalog.TEXT_SIZE_TARGET)


def _compile_ms(program: Program) -> float:
    """Processor time, which a busy machine disturbs less."""

    def seconds_so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = seconds_so_far()
    program.compile()
    return 1000 * (seconds_so_far() - start)
