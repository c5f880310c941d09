"""Runs the variants of a workload in turn, and refuses runs that prove nothing."""

import json
import re
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from .building import Program
from .catalog import VALGRIND_ENVIRONMENT
from .commands import BenchmarkError, Word, output_of

TIME_LIMIT_S = 120
SHARED_MEMORY_ONLY = {"UCX_TLS": "self,sm", "OMPI_MCA_btl": "self,vader"}

Result = TypeVar("Result")


@dataclass(frozen=True)
class Run:
    slices_ns: list[float]  # each for one unit of work
    whole_ms: float
    peak_mb: float
    outcome: str  # what all variants must agree on
    output: str


def in_turns(
    programs: Sequence[Program], rounds: int, measure: Callable[[Program], Result]
) -> list[list[Result]]:
    """Returns for each program its result in each round that it took part in."""
    results: list[list[Result]] = [[] for _ in programs]
    for round_number in range(rounds):
        # The order rotates, so that no variant always follows the same other one.
        for turn in range(len(programs)):
            index = (round_number + turn) % len(programs)
            if round_number < (programs[index].variant.most_rounds or rounds):
                results[index].append(measure(programs[index]))
    return results


def run_rounds(programs: Sequence[Program], rounds: int) -> list[list[Run]]:
    runs = in_turns(programs, rounds, run_once)
    witnesses: dict[tuple[str, int], tuple[Program, str]] = {}
    for program, series in zip(programs, runs):
        for run in series:
            work = (program.workload.name, len(run.slices_ns))
            witness, outcome = witnesses.setdefault(work, (program, run.outcome))
            if run.outcome != outcome:
                raise BenchmarkError(f"{program} gave {run.outcome}, but {witness} gave {outcome}")
    return runs


def count_instructions(program: Program) -> float:
    """Those of one slice, on one rank. The first slices also pay for what is learnt only once."""
    few, more = 1, 3
    return (_instructions_in(program, more) - _instructions_in(program, few)) / (more - few)


def _instructions_in(program: Program, slices: int) -> int:
    runner = ("valgrind", "--tool=callgrind", "--instr-atstart=no")
    variant = replace(
        program.variant,
        runner=(*runner, f"--callgrind-out-file={program.path}.callgrind"),
        environment=VALGRIND_ENVIRONMENT | {"SLICES": str(slices)},
    )
    run = run_once(replace(program, workload=replace(program.workload, ranks=1), variant=variant))
    count = re.search(r"Collected : ([1-9]\d*)", run.output)
    if not count:
        raise BenchmarkError(f"callgrind counted nothing in {program}:\n{run.output}")
    return int(count[1])


def run_once(program: Program) -> Run:
    variant, workload, toolchain = program.variant, program.workload, program.toolchain
    command: list[Word] = ["timeout", "--verbose", "--foreground", "--kill-after=3"]
    command += [str(TIME_LIMIT_S), toolchain.mpiexec, "-n", str(workload.ranks), *variant.runner]
    if variant.is_preloaded:
        command += [toolchain.tools / "reqsan", "run"]
    command += [program.path, str(workload.size)]
    with tempfile.TemporaryDirectory(dir=program.path.parent) as report_dir:
        options = {"REQSAN_OPTIONS": f"report_dir={report_dir}"}
        start = time.perf_counter()
        output = output_of(command, SHARED_MEMORY_ONLY | options | {**variant.environment})
        whole_ms = 1000 * (time.perf_counter() - start)
        if variant.has_reqsan or variant.is_preloaded:
            _check_active_and_silent(program, Path(report_dir), output)

    fields = dict(line.split(": ", 1) for line in output.splitlines() if ": " in line)
    if not fields.keys() >= {"result", "mpi", "peak_kb"}:
        raise BenchmarkError(f"{program} did not print its result:\n{output}")
    return Run(
        slices_ns=list(map(float, fields.get("slices_ns", "").split())),
        whole_ms=whole_ms,
        peak_mb=int(fields["peak_kb"]) * 1024 / 1e6,
        outcome=f"{fields['result']} on '{' '.join(fields['mpi'].split())}'",
        output=output,
    )


def _check_active_and_silent(program: Program, report_dir: Path, output: str) -> None:
    records = [
        json.loads(line)
        for path in report_dir.glob("*.jsonl")
        for line in path.read_text().splitlines()
    ]
    kinds = sorted({record["kind"] for record in records} - {"summary"})
    if kinds or "ReqSan:" in output:
        raise BenchmarkError(f"ReqSan was not silent on {program}: {' '.join(kinds)}\n{output}")
    active_ranks = {record["rank"] for record in records if record["posted"] > 0}
    if active_ranks != set(range(program.workload.ranks)):
        raise BenchmarkError(f"ReqSan did not see operations on every rank of {program}")
